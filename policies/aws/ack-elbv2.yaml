# The controller adds tags of its own to load balancers only. ARNs hold the load balancer's type, hence a set for each.
schema: iamready.workload/v1
name: ack-elbv2
cloud: aws
about: The ACK controller for Elastic Load Balancing
sources:
  controller: https://github.com/aws-controllers-k8s/elbv2-controller/tree/f5962e5dbeaf86910c3b583ee773673b5c06cce9/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  network-checks: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/225f4456/docs/install/iam_policy.json
source: controller
features:
  first-use:
    about: The account has not used load balancers yet and lacks the service-linked role
documents:
  chart/elbv2-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-elbv2-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for load balancers exists (--with first-use checks the right to create it)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=elbv2-chart

sets:
  application-balancer:
    - reason: Create the load balancer
      actions: [elasticloadbalancing:CreateLoadBalancer]
      resources: &app-balancer ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${spec.name}/*"]
      phases: [create]
    - reason: Tag the new load balancer; the controller always adds tags of its own
      actions: [elasticloadbalancing:AddTags]
      resources: *app-balancer
      context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Set the load balancer's attributes
      if_field: [spec.attributes]
      actions: [elasticloadbalancing:ModifyLoadBalancerAttributes]
      resources: *app-balancer
      phases: [create, update]
    - reason: Change the load balancer's security groups
      if_field: [spec.securityGroups, spec.securityGroupRefs]
      actions: [elasticloadbalancing:SetSecurityGroups]
      resources: *app-balancer
      phases: [update]
    - reason: Change the load balancer's address type
      if_field: [spec.ipAddressType]
      actions: [elasticloadbalancing:SetIpAddressType]
      resources: *app-balancer
      phases: [update]
    - reason: Keep the load balancer's tags up to date
      actions: [elasticloadbalancing:AddTags, elasticloadbalancing:RemoveTags]
      resources: *app-balancer
      phases: [update]
    - reason: Delete the load balancer
      actions: [elasticloadbalancing:DeleteLoadBalancer]
      resources: *app-balancer
      phases: [delete]

  network-balancer:
    - reason: Create the load balancer
      actions: [elasticloadbalancing:CreateLoadBalancer]
      resources: &net-balancer ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${spec.name}/*"]
      phases: [create]
    - reason: Tag the new load balancer; the controller always adds tags of its own
      actions: [elasticloadbalancing:AddTags]
      resources: *net-balancer
      context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Set the load balancer's attributes
      if_field: [spec.attributes]
      actions: [elasticloadbalancing:ModifyLoadBalancerAttributes]
      resources: *net-balancer
      phases: [create, update]
    - reason: Change the load balancer's security groups
      if_field: [spec.securityGroups, spec.securityGroupRefs]
      actions: [elasticloadbalancing:SetSecurityGroups]
      resources: *net-balancer
      phases: [update]
    - reason: Change the load balancer's address type
      if_field: [spec.ipAddressType]
      actions: [elasticloadbalancing:SetIpAddressType]
      resources: *net-balancer
      phases: [update]
    - reason: Keep the load balancer's tags up to date
      actions: [elasticloadbalancing:AddTags, elasticloadbalancing:RemoveTags]
      resources: *net-balancer
      phases: [update]
    - reason: Delete the load balancer
      actions: [elasticloadbalancing:DeleteLoadBalancer]
      resources: *net-balancer
      phases: [delete]

  gateway-balancer:
    - reason: Create the load balancer
      actions: [elasticloadbalancing:CreateLoadBalancer]
      resources: &gwy-balancer ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${spec.name}/*"]
      phases: [create]
    - reason: Tag the new load balancer; the controller always adds tags of its own
      actions: [elasticloadbalancing:AddTags]
      resources: *gwy-balancer
      context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Set the load balancer's attributes
      if_field: [spec.attributes]
      actions: [elasticloadbalancing:ModifyLoadBalancerAttributes]
      resources: *gwy-balancer
      phases: [create, update]
    - reason: Change the load balancer's address type
      if_field: [spec.ipAddressType]
      actions: [elasticloadbalancing:SetIpAddressType]
      resources: *gwy-balancer
      phases: [update]
    - reason: Keep the load balancer's tags up to date
      actions: [elasticloadbalancing:AddTags, elasticloadbalancing:RemoveTags]
      resources: *gwy-balancer
      phases: [update]
    - reason: Delete the load balancer
      actions: [elasticloadbalancing:DeleteLoadBalancer]
      resources: *gwy-balancer
      phases: [delete]

  application-listener:
    - reason: Create the listener
      actions: [elasticloadbalancing:CreateListener]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${spec.loadBalancerARN|*/*}"]
      phases: [create]
    - reason: Tag the new listener
      if_field: [spec.tags]
      actions: [elasticloadbalancing:AddTags]
      resources: &app-listener ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/*/*/*"]
      context: { elasticloadbalancing:CreateAction: CreateListener }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the listener
      actions: [elasticloadbalancing:ModifyListener]
      resources: *app-listener
      phases: [update]
    - reason: Delete the listener
      actions: [elasticloadbalancing:DeleteListener]
      resources: *app-listener
      phases: [delete]

  network-listener:
    - reason: Create the listener
      actions: [elasticloadbalancing:CreateListener]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${spec.loadBalancerARN|*/*}"]
      phases: [create]
    - reason: Tag the new listener
      if_field: [spec.tags]
      actions: [elasticloadbalancing:AddTags]
      resources: &net-listener ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/*/*/*"]
      context: { elasticloadbalancing:CreateAction: CreateListener }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the listener
      actions: [elasticloadbalancing:ModifyListener]
      resources: *net-listener
      phases: [update]
    - reason: Delete the listener
      actions: [elasticloadbalancing:DeleteListener]
      resources: *net-listener
      phases: [delete]

  gateway-listener:
    - reason: Create the listener
      actions: [elasticloadbalancing:CreateListener]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${spec.loadBalancerARN|*/*}"]
      phases: [create]
    - reason: Tag the new listener
      if_field: [spec.tags]
      actions: [elasticloadbalancing:AddTags]
      resources: &gwy-listener ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/gwy/*/*/*"]
      context: { elasticloadbalancing:CreateAction: CreateListener }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the listener
      actions: [elasticloadbalancing:ModifyListener]
      resources: *gwy-listener
      phases: [update]
    - reason: Delete the listener
      actions: [elasticloadbalancing:DeleteListener]
      resources: *gwy-listener
      phases: [delete]

  application-rule:
    - reason: Create the rule
      actions: [elasticloadbalancing:CreateRule]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/${spec.listenerARN|*/*/*}"]
      phases: [create]
    - reason: Tag the new rule
      if_field: [spec.tags]
      actions: [elasticloadbalancing:AddTags]
      resources: &app-rule ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener-rule/app/*/*/*/*"]
      context: { elasticloadbalancing:CreateAction: CreateRule }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the rule or its priority
      actions: [elasticloadbalancing:ModifyRule, elasticloadbalancing:SetRulePriorities]
      resources: *app-rule
      phases: [update]
    - reason: Delete the rule
      actions: [elasticloadbalancing:DeleteRule]
      resources: *app-rule
      phases: [delete]

  network-rule:
    - reason: Create the rule
      actions: [elasticloadbalancing:CreateRule]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/${spec.listenerARN|*/*/*}"]
      phases: [create]
    - reason: Tag the new rule
      if_field: [spec.tags]
      actions: [elasticloadbalancing:AddTags]
      resources: &net-rule ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener-rule/net/*/*/*/*"]
      context: { elasticloadbalancing:CreateAction: CreateRule }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the rule or its priority
      actions: [elasticloadbalancing:ModifyRule, elasticloadbalancing:SetRulePriorities]
      resources: *net-rule
      phases: [update]
    - reason: Delete the rule
      actions: [elasticloadbalancing:DeleteRule]
      resources: *net-rule
      phases: [delete]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      elbv2.services.k8s.aws/LoadBalancer:
        requests: [{ actions: [elasticloadbalancing:CreateLoadBalancer], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the load balancer on every reconcile
            actions:
              - elasticloadbalancing:DescribeLoadBalancerAttributes
              - elasticloadbalancing:DescribeLoadBalancers
              - elasticloadbalancing:DescribeTags
          - use: application-balancer
            unless_field: [spec.type=network, spec.type=gateway]
          - use: network-balancer
            if_field: [spec.type=network]
          - use: gateway-balancer
            if_field: [spec.type=gateway]
          - reason: Let Elastic Load Balancing check the network
            actions: [ec2:DescribeAccountAttributes, ec2:DescribeInternetGateways, ec2:GetSecurityGroupsForVpc]
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc/*"]
            phases: [create]
            source: network-checks
            inferred: true
          - reason: Create the service-linked role, the first time this account uses load balancers
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/elasticloadbalancing.amazonaws.com/AWSServiceRoleForElasticLoadBalancing"
            context: { iam:AWSServiceName: elasticloadbalancing.amazonaws.com }
            phases: [create]
            source: network-checks
            inferred: true

      elbv2.services.k8s.aws/Listener:
        requests: [{ actions: [elasticloadbalancing:CreateListener], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the listener on every reconcile
            actions: [elasticloadbalancing:DescribeListeners]
          - use: application-listener
            unless_field:
              - "spec.loadBalancerARN=*:loadbalancer/net/*"
              - "spec.protocol=TCP*"
              - spec.protocol=TLS
              - spec.protocol=UDP
              - spec.protocol=QUIC
              - "spec.loadBalancerARN=*:loadbalancer/gwy/*"
              - spec.protocol=GENEVE
          - use: network-listener
            if_field:
              - "spec.loadBalancerARN=*:loadbalancer/net/*"
              - "spec.protocol=TCP*"
              - spec.protocol=TLS
              - spec.protocol=UDP
              - spec.protocol=QUIC
          - use: gateway-listener
            if_field: ["spec.loadBalancerARN=*:loadbalancer/gwy/*", spec.protocol=GENEVE]
          # Only a gateway's listener has no protocol.
          - use: gateway-listener
            if_field: [spec.loadBalancerRef]
            unless_field: [spec.protocol]
          - reason: Sign users in with Cognito
            if_field: [spec.defaultActions.authenticateCognitoConfig]
            actions: [cognito-idp:DescribeUserPoolClient]
            resources:
              - "arn:${partition}:cognito-idp:${region}:${account}:userpool/${spec.defaultActions.authenticateCognitoConfig.userPoolARN}"
            phases: [create, update]
            source: handlers
            inferred: true

      elbv2.services.k8s.aws/Rule:
        requests: [{ actions: [elasticloadbalancing:CreateRule], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the rule on every reconcile
            actions: [elasticloadbalancing:DescribeRules]
          - use: application-rule
            unless_field: ["spec.listenerARN=*:listener/net/*"]
          - use: network-rule
            if_field: ["spec.listenerARN=*:listener/net/*"]
          - reason: Sign users in with Cognito
            if_field: [spec.actions.authenticateCognitoConfig]
            actions: [cognito-idp:DescribeUserPoolClient]
            resources:
              - "arn:${partition}:cognito-idp:${region}:${account}:userpool/${spec.actions.authenticateCognitoConfig.userPoolARN}"
            phases: [create, update]
            source: handlers
            inferred: true

      elbv2.services.k8s.aws/TargetGroup:
        requests: [{ actions: [elasticloadbalancing:CreateTargetGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the target group on every reconcile
            actions:
              - elasticloadbalancing:DescribeTargetGroupAttributes
              - elasticloadbalancing:DescribeTargetGroups
              - elasticloadbalancing:DescribeTargetHealth
          - reason: Create the target group
            actions: [elasticloadbalancing:CreateTargetGroup]
            resources: &target-group ["arn:${partition}:elasticloadbalancing:${region}:${account}:targetgroup/${spec.name}/*"]
            phases: [create]
          - reason: Tag the new target group
            if_field: [spec.tags]
            actions: [elasticloadbalancing:AddTags]
            resources: *target-group
            context: { elasticloadbalancing:CreateAction: CreateTargetGroup }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let Elastic Load Balancing check the VPC
            if_field: [spec.vpcID, spec.vpcRef]
            actions: [ec2:DescribeVpcs]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Register the targets
            if_field: [spec.targets]
            actions: [elasticloadbalancing:RegisterTargets]
            resources: *target-group
            phases: [create, update]
          # This includes targets that something else registered, so it does not depend on spec.targets.
          - reason: Deregister targets that the manifest does not list
            actions: [elasticloadbalancing:DeregisterTargets]
            resources: *target-group
            phases: [update]
          - reason: Set the target group's attributes
            if_field: [spec.attributes]
            actions: [elasticloadbalancing:ModifyTargetGroupAttributes]
            resources: *target-group
            phases: [create, update]
          - reason: Change the target group
            actions: [elasticloadbalancing:ModifyTargetGroup]
            resources: *target-group
            phases: [update]
          - reason: Delete the target group
            actions: [elasticloadbalancing:DeleteTargetGroup]
            resources: *target-group
            phases: [delete]
