schema: iamready.workload/v1
name: ack-prometheusservice
cloud: aws
about: The ACK controller for Amazon Managed Service for Prometheus
sources:
  controller: https://github.com/aws-controllers-k8s/prometheusservice-controller/tree/7056d95843ddda7953ffa88cfbcfc2e8d004812e/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  recommended: https://github.com/aws-controllers-k8s/prometheusservice-controller/tree/7056d95843ddda7953ffa88cfbcfc2e8d004812e/config/iam
source: controller
documents:
  chart/prometheusservice-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-prometheusservice-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether AWS asks for the rights to read, change and delete log deliveries, which the recommended policy lacks
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=prometheusservice-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      prometheusservice.services.k8s.aws/Workspace:
        requests: [{ actions: [aps:CreateWorkspace], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the workspace on every reconcile
            actions: [aps:DescribeWorkspace]
            resources: &workspace ["arn:${partition}:aps:${region}:${account}:workspace/*"]
          - reason: Create the workspace
            actions: [aps:CreateWorkspace]
            phases: [create]
          - reason: Tag the new workspace; the controller always adds tags of its own
            actions: [aps:TagResource]
            resources: *workspace
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the workspace's tags up to date
            actions: [aps:TagResource, aps:UntagResource]
            resources: *workspace
            phases: [update]
          - reason: Change the workspace
            actions: [aps:UpdateWorkspaceAlias]
            resources: *workspace
            phases: [update]
          - reason: Delete the workspace
            actions: [aps:DeleteWorkspace]
            resources: *workspace
            phases: [delete]

      prometheusservice.services.k8s.aws/RuleGroupsNamespace:
        requests: [{ actions: [aps:CreateRuleGroupsNamespace], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the rule namespace on every reconcile
            actions: [aps:DescribeRuleGroupsNamespace]
            resources: &rulegroupsnamespace
              - "arn:${partition}:aps:${region}:${account}:rulegroupsnamespace/${spec.workspaceID}/${spec.name}"
          - reason: Create the rule namespace
            actions: [aps:CreateRuleGroupsNamespace]
            resources: *rulegroupsnamespace
            phases: [create]
          - reason: Tag the new rule namespace; the controller always adds tags of its own
            actions: [aps:TagResource]
            resources: *rulegroupsnamespace
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the rule namespace's tags up to date
            actions: [aps:TagResource, aps:UntagResource]
            resources: *rulegroupsnamespace
            phases: [update]
          - reason: Change the rule namespace
            actions: [aps:PutRuleGroupsNamespace]
            resources: *rulegroupsnamespace
            phases: [update]
          - reason: Delete the rule namespace
            actions: [aps:DeleteRuleGroupsNamespace]
            resources: *rulegroupsnamespace
            phases: [delete]

      prometheusservice.services.k8s.aws/AlertManagerDefinition:
        fields_unseen: true
        needs:
          - reason: Read the alert manager definition on every reconcile
            actions: [aps:DescribeAlertManagerDefinition]
            resources: &parent-workspace ["arn:${partition}:aps:${region}:${account}:workspace/${spec.workspaceID}"]
          - reason: Create the alert manager definition
            actions: [aps:CreateAlertManagerDefinition]
            resources: *parent-workspace
            phases: [create]
          - reason: Change the alert manager definition
            actions: [aps:PutAlertManagerDefinition]
            resources: *parent-workspace
            phases: [update]
          - reason: Delete the alert manager definition
            actions: [aps:DeleteAlertManagerDefinition]
            resources: *parent-workspace
            phases: [delete]

      prometheusservice.services.k8s.aws/LoggingConfiguration:
        fields_unseen: true
        needs:
          - reason: Read the logging configuration on every reconcile
            actions: [aps:DescribeLoggingConfiguration]
            resources: *parent-workspace
          - reason: Create the logging configuration
            actions: [aps:CreateLoggingConfiguration]
            resources: *parent-workspace
            phases: [create]
          - reason: Change the logging configuration
            actions: [aps:UpdateLoggingConfiguration]
            resources: *parent-workspace
            phases: [update]
          - reason: Delete the logging configuration
            actions: [aps:DeleteLoggingConfiguration]
            resources: *parent-workspace
            phases: [delete]
          - reason: Send the workspace's logs to the log group
            actions:
              - logs:CreateLogDelivery
              - logs:DescribeLogGroups
              - logs:DescribeResourcePolicies
              - logs:PutResourcePolicy
            phases: [create, update]
            source: recommended
            inferred: true
