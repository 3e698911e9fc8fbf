schema: iamready.needs/v1
name: cloudformation-elbv2
cloud: aws
about: What CloudFormation's load balancers need, beyond the generated table
sources:
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: handlers

sets:
  application-balancer:
    - reason: Create the load balancer
      actions: [elasticloadbalancing:CreateLoadBalancer]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${self.name}/*"]
      phases: [create]
    - reason: Tag the new load balancer
      if_field: [values.Tags]
      actions: [elasticloadbalancing:AddTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${self.name}/*"]
      context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
      phases: [create]
      tagged: true
      inferred: true
    - reason: Set the load balancer's attributes
      actions: [elasticloadbalancing:ModifyLoadBalancerAttributes]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${self.name}/*"]
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Reserve capacity
      if_field: [values.MinimumLoadBalancerCapacity]
      actions: [elasticloadbalancing:ModifyCapacityReservation]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${self.name}/*"]
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Set its security groups
      if_field: [values.SecurityGroups]
      actions: [elasticloadbalancing:SetSecurityGroups]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${self.name}/*"]
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Change the load balancer's tags
      actions: [elasticloadbalancing:AddTags, elasticloadbalancing:RemoveTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${self.name}/*"]
      phases: [update]
      possible: true
      inferred: true
    - reason: Delete the load balancer
      actions: [elasticloadbalancing:DeleteLoadBalancer]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${self.name}/*"]
      phases: [delete]
  network-balancer:
    - reason: Create the load balancer
      actions: [elasticloadbalancing:CreateLoadBalancer]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${self.name}/*"]
      phases: [create]
    - reason: Tag the new load balancer
      if_field: [values.Tags]
      actions: [elasticloadbalancing:AddTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${self.name}/*"]
      context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
      phases: [create]
      tagged: true
      inferred: true
    - reason: Set the load balancer's attributes
      actions: [elasticloadbalancing:ModifyLoadBalancerAttributes]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${self.name}/*"]
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Reserve capacity
      if_field: [values.MinimumLoadBalancerCapacity]
      actions: [elasticloadbalancing:ModifyCapacityReservation]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${self.name}/*"]
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Set its security groups
      if_field: [values.SecurityGroups]
      actions: [elasticloadbalancing:SetSecurityGroups]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${self.name}/*"]
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Change the load balancer's tags
      actions: [elasticloadbalancing:AddTags, elasticloadbalancing:RemoveTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${self.name}/*"]
      phases: [update]
      possible: true
      inferred: true
    - reason: Delete the load balancer
      actions: [elasticloadbalancing:DeleteLoadBalancer]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${self.name}/*"]
      phases: [delete]
  gateway-balancer:
    - reason: Create the load balancer
      actions: [elasticloadbalancing:CreateLoadBalancer]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${self.name}/*"]
      phases: [create]
    - reason: Tag the new load balancer
      if_field: [values.Tags]
      actions: [elasticloadbalancing:AddTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${self.name}/*"]
      context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
      phases: [create]
      tagged: true
      inferred: true
    - reason: Set the load balancer's attributes
      actions: [elasticloadbalancing:ModifyLoadBalancerAttributes]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${self.name}/*"]
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Reserve capacity
      if_field: [values.MinimumLoadBalancerCapacity]
      actions: [elasticloadbalancing:ModifyCapacityReservation]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${self.name}/*"]
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Change the load balancer's tags
      actions: [elasticloadbalancing:AddTags, elasticloadbalancing:RemoveTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${self.name}/*"]
      phases: [update]
      possible: true
      inferred: true
    - reason: Delete the load balancer
      actions: [elasticloadbalancing:DeleteLoadBalancer]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${self.name}/*"]
      phases: [delete]
  application-listener:
    - reason: Create the listener
      if_field: [values.LoadBalancerArn=arn:*]
      unless_field: [linked.LoadBalancerArn]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${values.LoadBalancerArn|*/*}"
      phases: [create]
    - reason: Create the listener
      if_field: [linked.LoadBalancerArn, values.LoadBalancerArn=$*]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${linked.LoadBalancerArn.Name}/*"
      phases: [create]
    - reason: Tag the new listener
      if_field: [values.Tags]
      actions: [elasticloadbalancing:AddTags]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/${linked.LoadBalancerArn.Name}/*/*"
      context: { elasticloadbalancing:CreateAction: CreateListener }
      phases: [create]
      tagged: true
      inferred: true
    - reason: Set the listener's attributes
      if_field: [values.ListenerAttributes]
      actions: [elasticloadbalancing:ModifyListenerAttributes]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/${linked.LoadBalancerArn.Name}/*/*"
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Change the listener
      actions: [elasticloadbalancing:AddTags, elasticloadbalancing:ModifyListener, elasticloadbalancing:RemoveTags]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/${linked.LoadBalancerArn.Name}/*/*"
      phases: [update]
      possible: true
      inferred: true
    - reason: Delete the listener
      actions: [elasticloadbalancing:DeleteListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/${linked.LoadBalancerArn.Name}/*/*"
      phases: [delete]
  network-listener:
    - reason: Create the listener
      if_field: [values.LoadBalancerArn=arn:*]
      unless_field: [linked.LoadBalancerArn]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${values.LoadBalancerArn|*/*}"
      phases: [create]
    - reason: Create the listener
      if_field: [linked.LoadBalancerArn, values.LoadBalancerArn=$*]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${linked.LoadBalancerArn.Name}/*"
      phases: [create]
    - reason: Tag the new listener
      if_field: [values.Tags]
      actions: [elasticloadbalancing:AddTags]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/${linked.LoadBalancerArn.Name}/*/*"
      context: { elasticloadbalancing:CreateAction: CreateListener }
      phases: [create]
      tagged: true
      inferred: true
    - reason: Set the listener's attributes
      if_field: [values.ListenerAttributes]
      actions: [elasticloadbalancing:ModifyListenerAttributes]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/${linked.LoadBalancerArn.Name}/*/*"
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Change the listener
      actions: [elasticloadbalancing:AddTags, elasticloadbalancing:ModifyListener, elasticloadbalancing:RemoveTags]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/${linked.LoadBalancerArn.Name}/*/*"
      phases: [update]
      possible: true
      inferred: true
    - reason: Delete the listener
      actions: [elasticloadbalancing:DeleteListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/${linked.LoadBalancerArn.Name}/*/*"
      phases: [delete]
  gateway-listener:
    - reason: Create the listener
      if_field: [values.LoadBalancerArn=arn:*]
      unless_field: [linked.LoadBalancerArn]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${values.LoadBalancerArn|*/*}"
      phases: [create]
    - reason: Create the listener
      if_field: [linked.LoadBalancerArn, values.LoadBalancerArn=$*]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${linked.LoadBalancerArn.Name}/*"
      phases: [create]
    - reason: Tag the new listener
      if_field: [values.Tags]
      actions: [elasticloadbalancing:AddTags]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/gwy/${linked.LoadBalancerArn.Name}/*/*"
      context: { elasticloadbalancing:CreateAction: CreateListener }
      phases: [create]
      tagged: true
      inferred: true
    - reason: Set the listener's attributes
      if_field: [values.ListenerAttributes]
      actions: [elasticloadbalancing:ModifyListenerAttributes]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/gwy/${linked.LoadBalancerArn.Name}/*/*"
      phases: [create, update]
      possible: true
      inferred: true
    - reason: Change the listener
      actions: [elasticloadbalancing:AddTags, elasticloadbalancing:ModifyListener, elasticloadbalancing:RemoveTags]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/gwy/${linked.LoadBalancerArn.Name}/*/*"
      phases: [update]
      possible: true
      inferred: true
    - reason: Delete the listener
      actions: [elasticloadbalancing:DeleteListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener/gwy/${linked.LoadBalancerArn.Name}/*/*"
      phases: [delete]

types:
  "AWS::ElasticLoadBalancingV2::LoadBalancer":
    resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/*/${self.name}/*"]
    requests:
      - actions: [elasticloadbalancing:CreateLoadBalancer]
        context: { elasticloadbalancing:Scheme: { from: values.Scheme, otherwise: unknown } }
    needs:
      - use: application-balancer
        unless_field: [values.Type=network, values.Type=gateway]
      - use: network-balancer
        if_field: [values.Type=network]
      - use: gateway-balancer
        if_field: [values.Type=gateway]
      - reason: Create the service-linked role, the first time this account uses load balancers
        actions: [iam:CreateServiceLinkedRole]
        resources:
          - "arn:${partition}:iam::${account}:role/aws-service-role/elasticloadbalancing.amazonaws.com/AWSServiceRoleForElasticLoadBalancing"
        context: { iam:AWSServiceName: elasticloadbalancing.amazonaws.com }
        phases: [create]
        possible: true
        inferred: true

  "AWS::ElasticLoadBalancingV2::TargetGroup":
    resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:targetgroup/${self.name}/*"]
    needs:
      - reason: Tag the new target group
        if_field: [values.Tags]
        actions: [elasticloadbalancing:AddTags]
        context: { elasticloadbalancing:CreateAction: CreateTargetGroup }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Register its targets
        if_field: [values.Targets]
        actions: [elasticloadbalancing:RegisterTargets]
        phases: [create]
        inferred: true

  "AWS::ElasticLoadBalancingV2::Listener":
    resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/*/${linked.LoadBalancerArn.Name}/*/*"]
    needs:
      - use: application-listener
        if_field: [values.Protocol=HTTP*]
      - use: network-listener
        if_field: [values.Protocol=TCP*, values.Protocol=TLS, values.Protocol=UDP, values.Protocol=QUIC]
      - use: gateway-listener
        if_field: [values.Protocol=GENEVE]
      - use: gateway-listener
        unless_field: [values.Protocol]
      - reason: Check the user pool that signs users in
        if_field: [values.DefaultActions.AuthenticateCognitoConfig]
        actions: [cognito-idp:DescribeUserPoolClient]
        resources:
          - "arn:${partition}:cognito-idp:${region}:${account}:userpool/${values.DefaultActions.AuthenticateCognitoConfig.UserPoolArn}"
        phases: [create, update]
        possible: true
        inferred: true

  "AWS::ElasticLoadBalancingV2::ListenerRule":
    resources:
      - "arn:${partition}:elasticloadbalancing:${region}:${account}:listener-rule/app/${linked.ListenerArn.linked.LoadBalancerArn.Name}/*/*/*"
    needs:
      - reason: Create the rule
        actions: [elasticloadbalancing:CreateRule]
        resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/${values.ListenerArn|*/*/*}"]
        phases: [create]
      - reason: Check the user pool that signs users in
        if_field: [values.Actions.AuthenticateCognitoConfig]
        actions: [cognito-idp:DescribeUserPoolClient]
        resources:
          - "arn:${partition}:cognito-idp:${region}:${account}:userpool/${values.Actions.AuthenticateCognitoConfig.UserPoolArn}"
        phases: [create, update]
        possible: true
        inferred: true
