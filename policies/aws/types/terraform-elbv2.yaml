schema: iamready.needs/v1
name: terraform-elbv2
cloud: aws
about: What Terraform's load balancers need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/elbv2
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  network-checks: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/225f4456/docs/install/iam_policy.json
source: provider

sets:
  application-balancer:
    - reason: Create the load balancer
      actions: [elasticloadbalancing:CreateLoadBalancer]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${values.name}/*"]
      phases: [create]
    - reason: Tag the new load balancer
      if_field: [values.tags_all]
      actions: [elasticloadbalancing:AddTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${values.name}/*"]
      context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
      phases: [create]
      tagged: true
      source: handlers
      inferred: true
    - reason: Set the load balancer's attributes
      actions: [elasticloadbalancing:ModifyLoadBalancerAttributes]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${values.name}/*"]
      phases: [create]
  network-balancer:
    - reason: Create the load balancer
      actions: [elasticloadbalancing:CreateLoadBalancer]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${values.name}/*"]
      phases: [create]
    - reason: Tag the new load balancer
      if_field: [values.tags_all]
      actions: [elasticloadbalancing:AddTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${values.name}/*"]
      context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
      phases: [create]
      tagged: true
      source: handlers
      inferred: true
    - reason: Set the load balancer's attributes
      actions: [elasticloadbalancing:ModifyLoadBalancerAttributes]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${values.name}/*"]
      phases: [create]
      possible: true
  gateway-balancer:
    - reason: Create the load balancer
      actions: [elasticloadbalancing:CreateLoadBalancer]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${values.name}/*"]
      phases: [create]
    - reason: Tag the new load balancer
      if_field: [values.tags_all]
      actions: [elasticloadbalancing:AddTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${values.name}/*"]
      context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
      phases: [create]
      tagged: true
      source: handlers
      inferred: true
    - reason: Set the load balancer's attributes
      actions: [elasticloadbalancing:ModifyLoadBalancerAttributes]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${values.name}/*"]
      phases: [create]
      possible: true
  application-listener:
    - reason: Create the listener
      unless_field: [values.load_balancer_arn=arn:*]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${linked.load_balancer_arn.name}/*"
      phases: [create]
    - reason: Create the listener
      if_field: [values.load_balancer_arn=arn:*]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/app/${values.load_balancer_arn|*/*}"
      phases: [create]
    - reason: Tag the new listener
      if_field: [values.tags_all]
      actions: [elasticloadbalancing:AddTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/*/*/*"]
      context: { elasticloadbalancing:CreateAction: CreateListener }
      phases: [create]
      tagged: true
      source: handlers
      inferred: true
  network-listener:
    - reason: Create the listener
      unless_field: [values.load_balancer_arn=arn:*]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${linked.load_balancer_arn.name}/*"
      phases: [create]
    - reason: Create the listener
      if_field: [values.load_balancer_arn=arn:*]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/net/${values.load_balancer_arn|*/*}"
      phases: [create]
    - reason: Tag the new listener
      if_field: [values.tags_all]
      actions: [elasticloadbalancing:AddTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/*/*/*"]
      context: { elasticloadbalancing:CreateAction: CreateListener }
      phases: [create]
      tagged: true
      source: handlers
      inferred: true
  gateway-listener:
    - reason: Create the listener
      unless_field: [values.load_balancer_arn=arn:*]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${linked.load_balancer_arn.name}/*"
      phases: [create]
    - reason: Create the listener
      if_field: [values.load_balancer_arn=arn:*]
      actions: [elasticloadbalancing:CreateListener]
      resources:
        - "arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/gwy/${values.load_balancer_arn|*/*}"
      phases: [create]
    - reason: Tag the new listener
      if_field: [values.tags_all]
      actions: [elasticloadbalancing:AddTags]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/gwy/*/*/*"]
      context: { elasticloadbalancing:CreateAction: CreateListener }
      phases: [create]
      tagged: true
      source: handlers
      inferred: true

types:
  aws_lb: &lb
    resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/*"]
    tolerated: [ec2:DescribeNetworkInterfaces, elasticloadbalancing:DescribeCapacityReservation]
    requests:
      - if_field: [values.internal=true]
        actions: [elasticloadbalancing:CreateLoadBalancer]
        context: { elasticloadbalancing:Scheme: { value: internal } }
      - if_field: [values.internal=false]
        actions: [elasticloadbalancing:CreateLoadBalancer]
        context: { elasticloadbalancing:Scheme: { value: internet-facing } }
    needs:
      - use: application-balancer
        unless_field: [values.load_balancer_type=network, values.load_balancer_type=gateway]
      - use: network-balancer
        if_field: [values.load_balancer_type=network]
      - use: gateway-balancer
        if_field: [values.load_balancer_type=gateway]
      - reason: Let Elastic Load Balancing check the network
        actions: [ec2:DescribeAccountAttributes, ec2:DescribeInternetGateways, ec2:GetSecurityGroupsForVpc]
        resources: ["arn:${partition}:ec2:${region}:${account}:vpc/*"]
        phases: [create]
        possible: true
        source: network-checks
        inferred: true
      - reason: Create the service-linked role, the first time this account uses load balancers
        actions: [iam:CreateServiceLinkedRole]
        resources:
          - "arn:${partition}:iam::${account}:role/aws-service-role/elasticloadbalancing.amazonaws.com/AWSServiceRoleForElasticLoadBalancing"
        context: { iam:AWSServiceName: elasticloadbalancing.amazonaws.com }
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Change the load balancer's security groups
        if_field: [changed.enforce_security_group_inbound_rules_on_private_link_traffic, changed.security_groups]
        actions: [elasticloadbalancing:SetSecurityGroups]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change the load balancer's subnets
        if_field: [changed.subnet_mapping, changed.subnets]
        actions: [elasticloadbalancing:SetSubnets]
        phases: [update]
        possible: true
        inferred: true

  aws_alb: *lb

  aws_lb_target_group: &lb-target-group
    resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:targetgroup/${values.name}/*"]
    needs:
      - reason: Tag the new target group
        if_field: [values.tags_all]
        actions: [elasticloadbalancing:AddTags]
        context: { elasticloadbalancing:CreateAction: CreateTargetGroup }
        phases: [create]
        tagged: true
        source: handlers
        inferred: true
      - reason: Let Elastic Load Balancing check the VPC
        if_field: [values.vpc_id]
        actions: [ec2:DescribeVpcs]
        phases: [create]
        possible: true
        source: handlers
        inferred: true

  aws_alb_target_group: *lb-target-group

  aws_lb_target_group_attachment: &lb-target-group-attachment
    borrowed: true
    resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:targetgroup/${values.target_group_arn|*/*}"]

  aws_alb_target_group_attachment: *lb-target-group-attachment

  aws_lb_listener: &lb-listener
    resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/*"]
    requests:
      - actions: [elasticloadbalancing:CreateListener]
        context:
          elasticloadbalancing:ListenerProtocol: { from: values.protocol, otherwise: unknown }
          elasticloadbalancing:SecurityPolicy: { from: values.ssl_policy, otherwise: unknown }
    needs:
      - use: application-listener
        if_field: [values.protocol=HTTP*]
      - use: application-listener
        unless_field:
          - values.protocol=TCP*
          - values.protocol=TLS
          - values.protocol=UDP
          - values.protocol=QUIC
          - linked.load_balancer_arn.load_balancer_type=gateway
          - values.load_balancer_arn=*/gwy/*
      - use: network-listener
        if_field: [values.protocol=TCP*, values.protocol=TLS, values.protocol=UDP, values.protocol=QUIC]
      - use: gateway-listener
        if_field: [linked.load_balancer_arn.load_balancer_type=gateway, values.load_balancer_arn=*/gwy/*]

  aws_alb_listener: *lb-listener

  aws_lb_listener_rule: &lb-listener-rule
    resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener-rule/app/*/*/*/*"]
    needs:
      - reason: Create the rule
        actions: [elasticloadbalancing:CreateRule]
        resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/app/${values.listener_arn|*/*/*}"]
        phases: [create]
      - reason: Tag the new rule
        if_field: [values.tags_all]
        actions: [elasticloadbalancing:AddTags]
        context: { elasticloadbalancing:CreateAction: CreateRule }
        phases: [create]
        tagged: true
        source: handlers
        inferred: true

  aws_alb_listener_rule: *lb-listener-rule

  aws_lb_listener_certificate: &lb-listener-certificate
    borrowed: true
    resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:listener/${values.listener_arn}"]

  aws_alb_listener_certificate: *lb-listener-certificate
