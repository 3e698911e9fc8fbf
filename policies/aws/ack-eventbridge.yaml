# A rule's ARN holds the name of its bus, unless that is the default bus.
schema: iamready.workload/v1
name: ack-eventbridge
cloud: aws
about: The ACK controller for EventBridge
sources:
  controller: https://github.com/aws-controllers-k8s/eventbridge-controller/tree/b5aed176b3279ebf3f1969f804c2cad2f13d2e64/pkg
  api: https://github.com/boto/botocore
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
documents:
  chart/eventbridge-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-eventbridge-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether each target lets EventBridge invoke it
  - the KMS key of an event bus that was encrypted outside the controller
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=eventbridge-chart

sets:
  rule-on-default-bus:
    - reason: Read the rule on every reconcile
      actions: [events:DescribeRule, events:ListTagsForResource, events:ListTargetsByRule]
      resources: &default-rule ["arn:${partition}:events:${region}:${account}:rule/${spec.name}"]
    - reason: Create or change the rule
      actions: [events:PutRule]
      resources: *default-rule
      phases: [create, update]
    - reason: Tag the new rule; the controller always adds tags of its own
      actions: [events:TagResource]
      resources: *default-rule
      phases: [create]
      source: api
    - reason: Set the rule's targets
      if_field: [spec.targets]
      actions: [events:PutTargets]
      resources: *default-rule
      phases: [create, update]
    - reason: Remove the rule's targets
      if_field: [spec.targets]
      actions: [events:RemoveTargets]
      resources: *default-rule
      phases: [update, delete]
    - reason: Keep the rule's tags up to date
      actions: [events:TagResource, events:UntagResource]
      resources: *default-rule
      phases: [update]
    - reason: Delete the rule
      actions: [events:DeleteRule]
      resources: *default-rule
      phases: [delete]

  rule-on-named-bus:
    - reason: Read the rule on every reconcile
      actions: [events:DescribeRule, events:ListTagsForResource, events:ListTargetsByRule]
      resources: &rule ["arn:${partition}:events:${region}:${account}:rule/${spec.eventBusName}/${spec.name}"]
    - reason: Create or change the rule
      actions: [events:PutRule]
      resources: *rule
      phases: [create, update]
    - reason: Tag the new rule; the controller always adds tags of its own
      actions: [events:TagResource]
      resources: *rule
      phases: [create]
      source: api
    - reason: Set the rule's targets
      if_field: [spec.targets]
      actions: [events:PutTargets]
      resources: *rule
      phases: [create, update]
    - reason: Remove the rule's targets
      if_field: [spec.targets]
      actions: [events:RemoveTargets]
      resources: *rule
      phases: [update, delete]
    - reason: Keep the rule's tags up to date
      actions: [events:TagResource, events:UntagResource]
      resources: *rule
      phases: [update]
    - reason: Delete the rule
      actions: [events:DeleteRule]
      resources: *rule
      phases: [delete]

  rule-by-bus-arn:
    - reason: Read the rule on every reconcile
      actions: [events:DescribeRule, events:ListTagsForResource, events:ListTargetsByRule]
      resources: &rule-on-any-bus ["arn:${partition}:events:${region}:${account}:rule/*/${spec.name}"]
    - reason: Create or change the rule
      actions: [events:PutRule]
      resources: *rule-on-any-bus
      phases: [create, update]
    - reason: Tag the new rule; the controller always adds tags of its own
      actions: [events:TagResource]
      resources: *rule-on-any-bus
      phases: [create]
      source: api
    - reason: Set the rule's targets
      if_field: [spec.targets]
      actions: [events:PutTargets]
      resources: *rule-on-any-bus
      phases: [create, update]
    - reason: Remove the rule's targets
      if_field: [spec.targets]
      actions: [events:RemoveTargets]
      resources: *rule-on-any-bus
      phases: [update, delete]
    - reason: Keep the rule's tags up to date
      actions: [events:TagResource, events:UntagResource]
      resources: *rule-on-any-bus
      phases: [update]
    - reason: Delete the rule
      actions: [events:DeleteRule]
      resources: *rule-on-any-bus
      phases: [delete]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      eventbridge.services.k8s.aws/EventBus:
        requests: [{ actions: [events:CreateEventBus], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the event bus on every reconcile
            actions: [events:DescribeEventBus, events:ListTagsForResource]
            resources: &bus ["arn:${partition}:events:${region}:${account}:event-bus/${spec.name}"]
          - reason: Create the event bus
            actions: [events:CreateEventBus]
            resources: *bus
            phases: [create]
          - reason: Tag the new event bus; the controller always adds tags of its own
            actions: [events:TagResource]
            resources: *bus
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the event bus's tags up to date
            actions: [events:TagResource, events:UntagResource]
            resources: *bus
            phases: [update]
          - reason: Delete the event bus
            actions: [events:DeleteEventBus]
            resources: *bus
            phases: [delete]

      eventbridge.services.k8s.aws/Rule:
        requests: [{ actions: [events:PutRule], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - use: rule-on-default-bus
            unless_field: [spec.eventBusName, spec.eventBusRef]
          - use: rule-on-default-bus
            if_field: [spec.eventBusName=default, "spec.eventBusName=arn:*:event-bus/default"]
          - use: rule-on-named-bus
            if_field: [spec.eventBusName, spec.eventBusRef]
            unless_field: [spec.eventBusName=default, "spec.eventBusName=arn:*"]
          - use: rule-by-bus-arn
            if_field: ["spec.eventBusName=arn:*"]
            unless_field: ["spec.eventBusName=arn:*:event-bus/default"]
          - reason: Give EventBridge the rule's role
            if_field: [spec.roleARN, spec.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            context: { iam:PassedToService: events.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give EventBridge the roles that invoke the targets
            if_field: [spec.targets.roleARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.targets.roleARN}"]
            context: { iam:PassedToService: events.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      eventbridge.services.k8s.aws/Archive:
        fields_unseen: true
        needs:
          - reason: Read the archive on every reconcile
            actions: [events:DescribeArchive]
            resources: &archive ["arn:${partition}:events:${region}:${account}:archive/${spec.name}"]
          - reason: Create the archive
            actions: [events:CreateArchive]
            resources:
              - "arn:${partition}:events:${region}:${account}:archive/${spec.name}"
              - "arn:${partition}:events:${region}:${account}:event-bus/${spec.eventSourceARN}"
            phases: [create]
          - reason: Change the archive
            actions: [events:UpdateArchive]
            resources: *archive
            phases: [update]
          - reason: Delete the archive
            actions: [events:DeleteArchive]
            resources: *archive
            phases: [delete]

      eventbridge.services.k8s.aws/Endpoint:
        fields_unseen: true
        needs:
          - reason: Read the endpoint on every reconcile
            actions: [events:DescribeEndpoint]
            resources: &endpoint ["arn:${partition}:events:${region}:${account}:endpoint/${spec.name}"]
          - reason: Create the endpoint
            actions: [events:CreateEndpoint]
            resources: *endpoint
            phases: [create]
          - reason: Let EventBridge read the health check
            actions: [route53:GetHealthCheck]
            resources: ["arn:${partition}:route53:::healthcheck/${spec.routingConfig.failoverConfig.primary.healthCheck}"]
            phases: [create, update]
            source: handlers
            possible: true
            inferred: true
          - reason: Give EventBridge the role that replicates events
            if_field: [spec.roleARN, spec.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            context: { iam:PassedToService: events.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Change the endpoint
            actions: [events:UpdateEndpoint]
            resources: *endpoint
            phases: [update]
          - reason: Delete the endpoint
            actions: [events:DeleteEndpoint]
            resources: *endpoint
            phases: [delete]
