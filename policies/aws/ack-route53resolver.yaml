schema: iamready.workload/v1
name: ack-route53resolver
cloud: aws
about: The ACK controller for Route 53 Resolver
sources:
  controller: https://github.com/aws-controllers-k8s/route53resolver-controller/tree/9036c281baaff0ac0dfea551d166fc0abd4d3a50/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
features:
  first-use:
    about: The account has not used Resolver query logging yet and lacks the service-linked role
documents:
  chart/route53resolver-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-route53resolver-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for Resolver query logging exists (--with first-use checks the right to create it)
  - whether the bucket or Firehose stream that takes query logs lets AWS deliver to it
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=route53resolver-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      route53resolver.services.k8s.aws/ResolverEndpoint:
        requests: [{ actions: [route53resolver:CreateResolverEndpoint], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the endpoint on every reconcile
            actions: [route53resolver:GetResolverEndpoint, route53resolver:ListTagsForResource]
            resources: &resolver-endpoint ["arn:${partition}:route53resolver:${region}:${account}:resolver-endpoint/*"]
          - reason: Create the endpoint
            actions: [route53resolver:CreateResolverEndpoint]
            resources: *resolver-endpoint
            phases: [create]
          - reason: Tag the new endpoint; the controller always adds tags of its own
            actions: [route53resolver:TagResource]
            resources: *resolver-endpoint
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the endpoint's tags up to date
            actions: [route53resolver:TagResource, route53resolver:UntagResource]
            resources: *resolver-endpoint
            phases: [update]
          - reason: Change the endpoint
            actions: [route53resolver:UpdateResolverEndpoint]
            resources: *resolver-endpoint
            phases: [update]
          - reason: Delete the endpoint
            actions: [route53resolver:DeleteResolverEndpoint]
            resources: *resolver-endpoint
            phases: [delete]
          # The controller drops the errors of these calls, so without them a change is silently never made.
          - reason: Change the endpoint's addresses
            actions:
              - route53resolver:AssociateResolverEndpointIpAddress
              - route53resolver:DisassociateResolverEndpointIpAddress
              - route53resolver:ListResolverEndpointIpAddresses
            resources: *resolver-endpoint
            phases: [update]
          - reason: Let Resolver create the endpoint's network interfaces
            actions:
              - ec2:CreateNetworkInterface
              - ec2:DescribeNetworkInterfaces
              - ec2:DescribeSecurityGroups
              - ec2:DescribeSubnets
              - ec2:DescribeVpcs
            resources:
              - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
              - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroupIDs}"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.ipAddresses.subnetID}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let Resolver delete the endpoint's network interfaces
            actions: [ec2:DeleteNetworkInterface, ec2:DescribeNetworkInterfaces]
            resources: ["arn:${partition}:ec2:${region}:${account}:network-interface/*"]
            phases: [update, delete]
            source: handlers
            inferred: true

      route53resolver.services.k8s.aws/ResolverRule:
        requests: [{ actions: [route53resolver:CreateResolverRule], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the rule on every reconcile
            actions:
              - route53resolver:GetResolverRule
              - route53resolver:ListResolverRuleAssociations
              - route53resolver:ListTagsForResource
            resources: &resolver-rule ["arn:${partition}:route53resolver:${region}:${account}:resolver-rule/*"]
          - reason: Create the rule
            actions: [route53resolver:CreateResolverRule]
            resources: *resolver-rule
            phases: [create]
          - reason: Tag the new rule; the controller always adds tags of its own
            actions: [route53resolver:TagResource]
            resources: *resolver-rule
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the rule's tags up to date
            actions: [route53resolver:TagResource, route53resolver:UntagResource]
            resources: *resolver-rule
            phases: [update]
          - reason: Change the rule
            actions: [route53resolver:UpdateResolverRule]
            resources: *resolver-rule
            phases: [update]
          - reason: Delete the rule
            actions: [route53resolver:DeleteResolverRule]
            resources: *resolver-rule
            phases: [delete]
          - reason: Apply the rule to its VPCs
            if_field: [spec.associations]
            actions: [route53resolver:AssociateResolverRule]
            resources: *resolver-rule
            phases: [create, update]
          - reason: Let Resolver check those VPCs
            if_field: [spec.associations]
            actions: [ec2:DescribeVpcs]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Take the rule off its VPCs
            if_field: [spec.associations]
            actions: [route53resolver:DisassociateResolverRule]
            resources: *resolver-rule
            phases: [update, delete]

      route53resolver.services.k8s.aws/ResolverRuleAssociation:
        fields_unseen: true
        needs:
          - reason: Read the association on every reconcile
            actions: [route53resolver:GetResolverRuleAssociation]
            resources: &associated-rule
              - "arn:${partition}:route53resolver:${region}:${account}:resolver-rule/${spec.resolverRuleID}"
          - reason: Apply the rule to the VPC
            actions: [route53resolver:AssociateResolverRule]
            resources: *associated-rule
            phases: [create]
          - reason: Let Resolver check the VPC
            actions: [ec2:DescribeVpcs]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Take the rule off the VPC
            actions: [route53resolver:DisassociateResolverRule]
            resources: *associated-rule
            phases: [delete]

      route53resolver.services.k8s.aws/ResolverQueryLogConfig:
        requests: [{ actions: [route53resolver:CreateResolverQueryLogConfig], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the query log on every reconcile
            actions: [route53resolver:GetResolverQueryLogConfig, route53resolver:ListTagsForResource]
            resources: &resolver-query-log-config
              - "arn:${partition}:route53resolver:${region}:${account}:resolver-query-log-config/*"
          - reason: Create the query log
            actions: [route53resolver:CreateResolverQueryLogConfig]
            resources: *resolver-query-log-config
            phases: [create]
          - reason: Tag the new query log; the controller always adds tags of its own
            actions: [route53resolver:TagResource]
            resources: *resolver-query-log-config
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the query log's tags up to date
            actions: [route53resolver:TagResource, route53resolver:UntagResource]
            resources: *resolver-query-log-config
            phases: [update]
          - reason: Delete the query log
            actions: [route53resolver:DeleteResolverQueryLogConfig]
            resources: *resolver-query-log-config
            phases: [delete]
          - reason: Let Resolver set up the delivery of the logs
            actions: [logs:CreateLogDelivery, logs:GetLogDelivery, logs:ListLogDeliveries]
            phases: [create]
            source: handlers
            possible: true
            inferred: true
          - reason: Let AWS write to the log group
            unless_field: ["spec.destinationARN=arn:*:s3:*", "spec.destinationARN=arn:*:firehose:*"]
            actions: [logs:DescribeLogGroups, logs:DescribeResourcePolicies, logs:PutResourcePolicy]
            phases: [create]
            source: handlers
            possible: true
            inferred: true
          - reason: Create the service-linked role, the first time this account logs queries
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/route53resolver.amazonaws.com/AWSServiceRoleForRoute53Resolver"
            context: { iam:AWSServiceName: route53resolver.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true

      route53resolver.services.k8s.aws/ResolverQueryLogConfigAssociation:
        fields_unseen: true
        needs:
          - reason: Read the association on every reconcile
            actions: [route53resolver:GetResolverQueryLogConfigAssociation]
          - reason: Start logging the VPC's queries
            actions: [route53resolver:AssociateResolverQueryLogConfig]
            resources: &associated-config
              - "arn:${partition}:route53resolver:${region}:${account}:resolver-query-log-config/${spec.resolverQueryLogConfigID}"
            phases: [create]
          - reason: Let Resolver check the VPC
            actions: [ec2:DescribeVpcs]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Stop logging the VPC's queries
            actions: [route53resolver:DisassociateResolverQueryLogConfig]
            resources: *associated-config
            phases: [delete]
