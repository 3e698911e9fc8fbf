schema: iamready.workload/v1
name: ack-networkfirewall
cloud: aws
about: The ACK controller for Network Firewall
sources:
  controller: https://github.com/aws-controllers-k8s/networkfirewall-controller/tree/49bf423a3805c60d8065f0989ddade8f4ebab1ea/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used Network Firewall yet and lacks the service-linked role
documents:
  chart/networkfirewall-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-networkfirewall-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for Network Firewall exists (--with first-use checks the right to create it)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=networkfirewall-chart

sets:
  stateful-group:
    - reason: Read the rule group on every reconcile
      actions: [network-firewall:DescribeRuleGroup]
      resources: &stateful-group
        - "arn:${partition}:network-firewall:${region}:${account}:stateful-rulegroup/${spec.ruleGroupName}"
    - reason: Create the rule group
      actions: [network-firewall:CreateRuleGroup]
      resources: *stateful-group
      phases: [create]
    - reason: Tag the new rule group; the controller always adds tags of its own
      actions: [network-firewall:TagResource]
      resources: *stateful-group
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the rule group
      actions: [network-firewall:UpdateRuleGroup]
      resources: *stateful-group
      phases: [update]
    - reason: Delete the rule group
      actions: [network-firewall:DeleteRuleGroup]
      resources: *stateful-group
      phases: [delete]

  stateless-group:
    - reason: Read the rule group on every reconcile
      actions: [network-firewall:DescribeRuleGroup]
      resources: &stateless-group
        - "arn:${partition}:network-firewall:${region}:${account}:stateless-rulegroup/${spec.ruleGroupName}"
    - reason: Create the rule group
      actions: [network-firewall:CreateRuleGroup]
      resources: *stateless-group
      phases: [create]
    - reason: Tag the new rule group; the controller always adds tags of its own
      actions: [network-firewall:TagResource]
      resources: *stateless-group
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the rule group
      actions: [network-firewall:UpdateRuleGroup]
      resources: *stateless-group
      phases: [update]
    - reason: Delete the rule group
      actions: [network-firewall:DeleteRuleGroup]
      resources: *stateless-group
      phases: [delete]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      networkfirewall.services.k8s.aws/Firewall:
        requests: [{ actions: [network-firewall:CreateFirewall], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the firewall on every reconcile
            actions: [network-firewall:DescribeFirewall, network-firewall:DescribeLoggingConfiguration]
            resources: &firewall ["arn:${partition}:network-firewall:${region}:${account}:firewall/${spec.firewallName}"]
          - reason: Create the firewall
            actions: [network-firewall:CreateFirewall]
            resources: &firewall-and-policy
              - "arn:${partition}:network-firewall:${region}:${account}:firewall/${spec.firewallName}"
              - "arn:${partition}:network-firewall:${region}:${account}:firewall-policy/${spec.firewallPolicyARN}"
            phases: [create]
          - reason: Tag the new firewall; the controller always adds tags of its own
            actions: [network-firewall:TagResource]
            resources: *firewall
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let Network Firewall check the network
            actions: [ec2:DescribeSubnets, ec2:DescribeVpcEndpoints, ec2:DescribeVpcs]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let Network Firewall create the firewall's endpoints
            actions: [ec2:CreateVpcEndpoint]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetMappings.subnetID}"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
              - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"
            context: { aws:RequestTag/AWSNetworkFirewallManaged: "true" }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses Network Firewall
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/network-firewall.amazonaws.com/AWSServiceRoleForNetworkFirewall"
            context: { iam:AWSServiceName: network-firewall.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the firewall with your key
            if_field: [spec.encryptionConfiguration.keyID]
            unless_field: ["spec.encryptionConfiguration.keyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionConfiguration.keyID}"]
            phases: [create]
            inferred: true
          - reason: Encrypt the firewall with your key, named by an alias
            if_field: ["spec.encryptionConfiguration.keyID=*alias/*"]
            unless_field: ["spec.encryptionConfiguration.keyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create]
            inferred: true
          - reason: Turn the firewall's logs on and off
            if_field: [spec.loggingConfiguration.logDestinationConfigs]
            actions: [network-firewall:UpdateLoggingConfiguration]
            resources: *firewall
            phases: [create, update, delete]
          - reason: Set up log delivery
            if_field: [spec.loggingConfiguration.logDestinationConfigs]
            actions: [logs:CreateLogDelivery, logs:GetLogDelivery, logs:ListLogDeliveries]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let the logs into the log group
            if_field: [spec.loggingConfiguration.logDestinationConfigs.logDestinationType=CloudWatchLogs]
            actions: [logs:DescribeLogGroups, logs:DescribeResourcePolicies, logs:PutResourcePolicy]
            resources: ["*"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let the logs into the bucket
            if_field: [spec.loggingConfiguration.logDestinationConfigs.logDestinationType=S3]
            actions: [s3:GetBucketPolicy, s3:PutBucketPolicy]
            resources: ["arn:${partition}:s3:::${spec.loggingConfiguration.logDestinationConfigs.logDestination.bucketName}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let the logs into the Firehose stream
            if_field: [spec.loggingConfiguration.logDestinationConfigs.logDestinationType=KinesisDataFirehose]
            actions: [firehose:TagDeliveryStream]
            resources:
              - "arn:${partition}:firehose:${region}:${account}:deliverystream/${spec.loggingConfiguration.logDestinationConfigs.logDestination.deliveryStream}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses log delivery to Firehose
            when: [first-use]
            if_field: [spec.loggingConfiguration.logDestinationConfigs.logDestinationType=KinesisDataFirehose]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/delivery.logs.amazonaws.com/AWSServiceRoleForLogDelivery"
            context: { iam:AWSServiceName: delivery.logs.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Change log delivery
            if_field: [spec.loggingConfiguration.logDestinationConfigs]
            actions: [logs:UpdateLogDelivery]
            phases: [update]
            source: handlers
            inferred: true
          - reason: Stop log delivery
            if_field: [spec.loggingConfiguration.logDestinationConfigs]
            actions: [logs:DeleteLogDelivery, logs:GetLogDelivery, logs:ListLogDeliveries]
            phases: [update, delete]
            source: handlers
            inferred: true
          - reason: Give the firewall another policy
            actions: [network-firewall:AssociateFirewallPolicy]
            resources: *firewall-and-policy
            phases: [update]
          - reason: Delete the firewall
            actions: [network-firewall:DeleteFirewall]
            resources: *firewall
            phases: [delete]
          - reason: Let Network Firewall delete the endpoints once no route uses them
            actions: [ec2:DeleteVpcEndpoints, ec2:DescribeRouteTables]
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"]
            context: { aws:ResourceTag/AWSNetworkFirewallManaged: "true" }
            phases: [delete]
            source: handlers
            inferred: true

      networkfirewall.services.k8s.aws/FirewallPolicy:
        requests: [{ actions: [network-firewall:CreateFirewallPolicy], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the policy on every reconcile
            actions: [network-firewall:DescribeFirewallPolicy]
            resources: &policy
              - "arn:${partition}:network-firewall:${region}:${account}:firewall-policy/${spec.firewallPolicyName}"
          - reason: Create the policy
            actions: [network-firewall:CreateFirewallPolicy]
            resources: *policy
            phases: [create]
          - reason: Tag the new policy; the controller always adds tags of its own
            actions: [network-firewall:TagResource]
            resources: *policy
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the policy
            actions: [network-firewall:UpdateFirewallPolicy]
            resources: *policy
            phases: [update]
          - reason: Create the policy with its stateful rule groups
            if_field: [spec.firewallPolicy.statefulRuleGroupReferences.resourceARN]
            actions: [network-firewall:CreateFirewallPolicy]
            resources:
              - "arn:${partition}:network-firewall:${region}:${account}:stateful-rulegroup/${spec.firewallPolicy.statefulRuleGroupReferences.resourceARN}"
            phases: [create]
          - reason: Change the policy's stateful rule groups
            if_field: [spec.firewallPolicy.statefulRuleGroupReferences.resourceARN]
            actions: [network-firewall:UpdateFirewallPolicy]
            resources:
              - "arn:${partition}:network-firewall:${region}:${account}:stateful-rulegroup/${spec.firewallPolicy.statefulRuleGroupReferences.resourceARN}"
            phases: [update]
          - reason: Create the policy with its stateless rule groups
            if_field: [spec.firewallPolicy.statelessRuleGroupReferences.resourceARN]
            actions: [network-firewall:CreateFirewallPolicy]
            resources:
              - "arn:${partition}:network-firewall:${region}:${account}:stateless-rulegroup/${spec.firewallPolicy.statelessRuleGroupReferences.resourceARN}"
            phases: [create]
          - reason: Change the policy's stateless rule groups
            if_field: [spec.firewallPolicy.statelessRuleGroupReferences.resourceARN]
            actions: [network-firewall:UpdateFirewallPolicy]
            resources:
              - "arn:${partition}:network-firewall:${region}:${account}:stateless-rulegroup/${spec.firewallPolicy.statelessRuleGroupReferences.resourceARN}"
            phases: [update]
          - reason: Create the policy with its TLS inspection
            if_field: [spec.firewallPolicy.tlsInspectionConfigurationARN]
            actions: [network-firewall:CreateFirewallPolicy]
            resources:
              - "arn:${partition}:network-firewall:${region}:${account}:tls-configuration/${spec.firewallPolicy.tlsInspectionConfigurationARN}"
            phases: [create]
          - reason: Change the policy's TLS inspection
            if_field: [spec.firewallPolicy.tlsInspectionConfigurationARN]
            actions: [network-firewall:UpdateFirewallPolicy]
            resources:
              - "arn:${partition}:network-firewall:${region}:${account}:tls-configuration/${spec.firewallPolicy.tlsInspectionConfigurationARN}"
            phases: [update]
          - reason: Let Network Firewall look up the rule groups
            if_field: [spec.firewallPolicy.statefulRuleGroupReferences, spec.firewallPolicy.statelessRuleGroupReferences]
            actions: [network-firewall:ListRuleGroups]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the policy with your key
            if_field: [spec.encryptionConfiguration.keyID]
            unless_field: ["spec.encryptionConfiguration.keyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionConfiguration.keyID}"]
            phases: [create, update]
            inferred: true
          - reason: Encrypt the policy with your key, named by an alias
            if_field: ["spec.encryptionConfiguration.keyID=*alias/*"]
            unless_field: ["spec.encryptionConfiguration.keyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create, update]
            inferred: true
          - reason: Delete the policy
            actions: [network-firewall:DeleteFirewallPolicy]
            resources: *policy
            phases: [delete]

      networkfirewall.services.k8s.aws/RuleGroup:
        requests: [{ actions: [network-firewall:CreateRuleGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - use: stateful-group
            unless_field: [spec.type_=STATELESS]
          - use: stateless-group
            unless_field: ["spec.type_=STATEFUL*"]
          - reason: Encrypt the rule group with your key
            if_field: [spec.encryptionConfiguration.keyID]
            unless_field: ["spec.encryptionConfiguration.keyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionConfiguration.keyID}"]
            phases: [create, update]
            inferred: true
          - reason: Encrypt the rule group with your key, named by an alias
            if_field: ["spec.encryptionConfiguration.keyID=*alias/*"]
            unless_field: ["spec.encryptionConfiguration.keyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create, update]
            inferred: true
