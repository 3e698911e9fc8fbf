schema: iamready.workload/v1
name: ack-sfn
cloud: aws
about: The ACK controller for Step Functions
sources:
  controller: https://github.com/aws-controllers-k8s/sfn-controller/tree/43a3c4eced051e66e0566fbfe0c3524a0a810618/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
documents:
  chart/sfn-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-sfn-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether a state machine's own role may run its steps, and write its logs and traces
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=sfn-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      sfn.services.k8s.aws/StateMachine:
        requests: [{ actions: [states:CreateStateMachine], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the state machine on every reconcile
            actions: [states:DescribeStateMachine, states:ListTagsForResource]
            resources: &statemachine ["arn:${partition}:states:${region}:${account}:stateMachine:${spec.name}"]
          - reason: Create the state machine
            actions: [states:CreateStateMachine]
            resources: *statemachine
            phases: [create]
          - reason: Tag the new state machine; the controller always adds tags of its own
            actions: [states:TagResource]
            resources: *statemachine
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the state machine's tags up to date
            actions: [states:TagResource, states:UntagResource]
            resources: *statemachine
            phases: [update]
          - reason: Change the state machine
            actions: [states:UpdateStateMachine]
            resources: *statemachine
            phases: [update]
          - reason: Delete the state machine
            actions: [states:DeleteStateMachine]
            resources: *statemachine
            phases: [delete]
          - reason: Give Step Functions the state machine's role
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            context: { iam:PassedToService: states.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      sfn.services.k8s.aws/Activity:
        requests: [{ actions: [states:CreateActivity], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the activity on every reconcile
            actions: [states:DescribeActivity, states:ListTagsForResource]
            resources: &activity ["arn:${partition}:states:${region}:${account}:activity:${spec.name}"]
          - reason: Create the activity
            actions: [states:CreateActivity]
            resources: *activity
            phases: [create]
          - reason: Tag the new activity; the controller always adds tags of its own
            actions: [states:TagResource]
            resources: *activity
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the activity's tags up to date
            actions: [states:TagResource, states:UntagResource]
            resources: *activity
            phases: [update]
          - reason: Delete the activity
            actions: [states:DeleteActivity]
            resources: *activity
            phases: [delete]

      sfn.services.k8s.aws/StateMachineAlias:
        fields_unseen: true
        needs:
          # These are judged on the state machine, which the manifest names only inside a version's ARN.
          - reason: Read the alias on every reconcile
            actions: [states:DescribeStateMachineAlias]
            resources: &any-statemachine ["arn:${partition}:states:${region}:${account}:stateMachine:*"]
          - reason: Create the alias
            actions: [states:CreateStateMachineAlias]
            resources: *any-statemachine
            phases: [create]
          - reason: Change the alias
            actions: [states:UpdateStateMachineAlias]
            resources: *any-statemachine
            phases: [update]
          - reason: Delete the alias
            actions: [states:DeleteStateMachineAlias]
            resources: *any-statemachine
            phases: [delete]
