# An ARN holds `regional` for the scope REGIONAL and `global` for CLOUDFRONT. A scope that is not known is checked as both.
schema: iamready.workload/v1
name: ack-wafv2
cloud: aws
about: The ACK controller for WAF
sources:
  controller: https://github.com/aws-controllers-k8s/wafv2-controller/tree/ae0c3cb67e6902e5c124b876311467183712619d/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  managed-rules: https://github.com/aws-samples/amazon-cloudfront-waf-secretsmanager/issues/3
  references: https://github.com/aws/aws-pdk/pull/104
source: controller
features:
  first-use:
    about: The account has not used WAF logging to Firehose yet and lacks the service-linked role
documents:
  chart/wafv2-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-wafv2-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for WAF logging to Firehose exists (--with first-use checks the right to create it)
  - the IP sets and pattern sets named inside and, or, not and scope-down statements
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=wafv2-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      wafv2.services.k8s.aws/IPSet:
        requests: [{ actions: [wafv2:CreateIPSet], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the IP set on every reconcile
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:GetIPSet]
            resources: &regional-ipset ["arn:${partition}:wafv2:${region}:${account}:regional/ipset/${spec.name}/*"]
          - reason: Create the IP set
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:CreateIPSet]
            resources: *regional-ipset
            phases: [create]
          - reason: Tag the new IP set
            if_field: [spec.tags]
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:TagResource]
            resources: *regional-ipset
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the IP set
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:UpdateIPSet]
            resources: *regional-ipset
            phases: [update]
          - reason: Delete the IP set
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:DeleteIPSet]
            resources: *regional-ipset
            phases: [delete]
          - reason: Read the IP set on every reconcile
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:GetIPSet]
            resources: &global-ipset ["arn:${partition}:wafv2:${region}:${account}:global/ipset/${spec.name}/*"]
          - reason: Create the IP set
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:CreateIPSet]
            resources: *global-ipset
            phases: [create]
          - reason: Tag the new IP set
            if_field: [spec.tags]
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:TagResource]
            resources: *global-ipset
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the IP set
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:UpdateIPSet]
            resources: *global-ipset
            phases: [update]
          - reason: Delete the IP set
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:DeleteIPSet]
            resources: *global-ipset
            phases: [delete]

      wafv2.services.k8s.aws/RuleGroup:
        requests: [{ actions: [wafv2:CreateRuleGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the rule group on every reconcile
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:GetRuleGroup]
            resources: &regional-rulegroup
              - "arn:${partition}:wafv2:${region}:${account}:regional/rulegroup/${spec.name}/*"
          - reason: Create the rule group
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:CreateRuleGroup]
            resources: *regional-rulegroup
            phases: [create]
          - reason: Tag the new rule group; the controller always adds tags of its own
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:TagResource]
            resources: *regional-rulegroup
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the rule group
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:UpdateRuleGroup]
            resources: *regional-rulegroup
            phases: [update]
          - reason: Delete the rule group
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:DeleteRuleGroup]
            resources: *regional-rulegroup
            phases: [delete]
          - reason: Read the rule group on every reconcile
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:GetRuleGroup]
            resources: &global-rulegroup ["arn:${partition}:wafv2:${region}:${account}:global/rulegroup/${spec.name}/*"]
          - reason: Create the rule group
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:CreateRuleGroup]
            resources: *global-rulegroup
            phases: [create]
          - reason: Tag the new rule group; the controller always adds tags of its own
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:TagResource]
            resources: *global-rulegroup
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the rule group
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:UpdateRuleGroup]
            resources: *global-rulegroup
            phases: [update]
          - reason: Delete the rule group
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:DeleteRuleGroup]
            resources: *global-rulegroup
            phases: [delete]
          - reason: Use the IP sets that its rules name
            if_field: [spec.rules.statement.ipSetReferenceStatement]
            actions: [wafv2:CreateRuleGroup]
            resources: &ipset
              - "arn:${partition}:wafv2:${region}:${account}:*/ipset/${spec.rules.statement.ipSetReferenceStatement.arn|*/*}"
            phases: [create]
            source: references
            inferred: true
          - reason: Use the IP sets that its changed rules name
            if_field: [spec.rules.statement.ipSetReferenceStatement]
            actions: [wafv2:UpdateRuleGroup]
            resources: *ipset
            phases: [update]
            source: references
            inferred: true
          - reason: Use the pattern sets that its rules name
            if_field: [spec.rules.statement.regexPatternSetReferenceStatement]
            actions: [wafv2:CreateRuleGroup]
            resources: &regexpatternset
              - "arn:${partition}:wafv2:${region}:${account}:*/regexpatternset/${spec.rules.statement.regexPatternSetReferenceStatement.arn|*/*}"
            phases: [create]
            source: references
            inferred: true
          - reason: Use the pattern sets that its changed rules name
            if_field: [spec.rules.statement.regexPatternSetReferenceStatement]
            actions: [wafv2:UpdateRuleGroup]
            resources: *regexpatternset
            phases: [update]
            source: references
            inferred: true

      wafv2.services.k8s.aws/WebACL:
        requests: [{ actions: [wafv2:CreateWebACL], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the web ACL on every reconcile
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:GetLoggingConfiguration, wafv2:GetWebACL]
            resources: &regional-webacl ["arn:${partition}:wafv2:${region}:${account}:regional/webacl/${spec.name}/*"]
          - reason: Create the web ACL
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:CreateWebACL]
            resources: *regional-webacl
            phases: [create]
          - reason: Tag the new web ACL; the controller always adds tags of its own
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:TagResource]
            resources: *regional-webacl
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the web ACL
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:UpdateWebACL]
            resources: *regional-webacl
            phases: [update]
          - reason: Delete the web ACL
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:DeleteWebACL]
            resources: *regional-webacl
            phases: [delete]
          - reason: Log the web ACL's traffic
            if_field: [spec.loggingConfiguration]
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:PutLoggingConfiguration]
            resources: *regional-webacl
            phases: [create, update]
          - reason: Use managed rule groups
            if_field: [spec.rules.statement.managedRuleGroupStatement]
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:CreateWebACL]
            resources: &regional-managedruleset
              - "arn:${partition}:wafv2:${region}:${account}:regional/managedruleset/*/*"
            phases: [create]
            source: managed-rules
            inferred: true
          - reason: Use managed rule groups in its changed rules
            if_field: [spec.rules.statement.managedRuleGroupStatement]
            unless_field: ["spec.scope=CLOUDFRONT"]
            actions: [wafv2:UpdateWebACL]
            resources: *regional-managedruleset
            phases: [update]
            source: managed-rules
          - reason: Read the web ACL on every reconcile
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:GetLoggingConfiguration, wafv2:GetWebACL]
            resources: &global-webacl ["arn:${partition}:wafv2:${region}:${account}:global/webacl/${spec.name}/*"]
          - reason: Create the web ACL
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:CreateWebACL]
            resources: *global-webacl
            phases: [create]
          - reason: Tag the new web ACL; the controller always adds tags of its own
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:TagResource]
            resources: *global-webacl
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the web ACL
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:UpdateWebACL]
            resources: *global-webacl
            phases: [update]
          - reason: Delete the web ACL
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:DeleteWebACL]
            resources: *global-webacl
            phases: [delete]
          - reason: Log the web ACL's traffic
            if_field: [spec.loggingConfiguration]
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:PutLoggingConfiguration]
            resources: *global-webacl
            phases: [create, update]
          - reason: Use managed rule groups
            if_field: [spec.rules.statement.managedRuleGroupStatement]
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:CreateWebACL]
            resources: &global-managedruleset ["arn:${partition}:wafv2:${region}:${account}:global/managedruleset/*/*"]
            phases: [create]
            source: managed-rules
            inferred: true
          - reason: Use managed rule groups in its changed rules
            if_field: [spec.rules.statement.managedRuleGroupStatement]
            unless_field: ["spec.scope=REGIONAL"]
            actions: [wafv2:UpdateWebACL]
            resources: *global-managedruleset
            phases: [update]
            source: managed-rules
          - reason: Use the IP sets that its rules name
            if_field: [spec.rules.statement.ipSetReferenceStatement]
            actions: [wafv2:CreateWebACL]
            resources: *ipset
            phases: [create]
            source: references
            inferred: true
          - reason: Use the IP sets that its changed rules name
            if_field: [spec.rules.statement.ipSetReferenceStatement]
            actions: [wafv2:UpdateWebACL]
            resources: *ipset
            phases: [update]
            source: references
            inferred: true
          - reason: Use the pattern sets that its rules name
            if_field: [spec.rules.statement.regexPatternSetReferenceStatement]
            actions: [wafv2:CreateWebACL]
            resources: *regexpatternset
            phases: [create]
            source: references
            inferred: true
          - reason: Use the pattern sets that its changed rules name
            if_field: [spec.rules.statement.regexPatternSetReferenceStatement]
            actions: [wafv2:UpdateWebACL]
            resources: *regexpatternset
            phases: [update]
            source: references
            inferred: true
          - reason: Use the rule groups that its rules name
            if_field: [spec.rules.statement.ruleGroupReferenceStatement]
            actions: [wafv2:CreateWebACL]
            resources: &rulegroup
              - "arn:${partition}:wafv2:${region}:${account}:*/rulegroup/${spec.rules.statement.ruleGroupReferenceStatement.arn|*/*}"
            phases: [create]
            source: references
            inferred: true
          - reason: Use the rule groups that its changed rules name
            if_field: [spec.rules.statement.ruleGroupReferenceStatement]
            actions: [wafv2:UpdateWebACL]
            resources: *rulegroup
            phases: [update]
            source: references
            inferred: true
          - reason: Let WAF set up the delivery of the logs
            if_field: [spec.loggingConfiguration.logDestinationConfigs]
            unless_field: ["spec.loggingConfiguration.logDestinationConfigs=arn:*:firehose:*"]
            actions: [logs:CreateLogDelivery]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let AWS write to the log group
            if_field: [spec.loggingConfiguration.logDestinationConfigs]
            unless_field:
              - "spec.loggingConfiguration.logDestinationConfigs=arn:*:firehose:*"
              - "spec.loggingConfiguration.logDestinationConfigs=arn:*:s3:*"
            actions: [logs:DescribeLogGroups, logs:DescribeResourcePolicies, logs:PutResourcePolicy]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let AWS write to the log bucket
            if_field: ["spec.loggingConfiguration.logDestinationConfigs=arn:*:s3:*"]
            actions: [s3:GetBucketPolicy, s3:PutBucketPolicy]
            resources: ["arn:${partition}:s3:::${spec.loggingConfiguration.logDestinationConfigs}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account logs to Firehose
            when: [first-use]
            if_field: ["spec.loggingConfiguration.logDestinationConfigs=arn:*:firehose:*"]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/wafv2.amazonaws.com/AWSServiceRoleForWAFV2Logging"
            context: { iam:AWSServiceName: wafv2.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
