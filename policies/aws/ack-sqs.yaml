schema: iamready.workload/v1
name: ack-sqs
cloud: aws
about: The ACK controller for SQS
sources:
  controller: https://github.com/aws-controllers-k8s/sqs-controller/tree/eeb8ea4c3762fce9e0184dfc991f1fd6b6ee0fca/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
documents:
  chart/sqs-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-sqs-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=sqs-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      sqs.services.k8s.aws/Queue:
        requests: [{ actions: [sqs:CreateQueue], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the queue on every reconcile
            actions: [sqs:GetQueueAttributes, sqs:ListQueueTags]
            resources: &queue ["arn:${partition}:sqs:${region}:${account}:${spec.queueName}"]
          - reason: Create the queue
            actions: [sqs:CreateQueue]
            resources: *queue
            phases: [create]
          - reason: Tag the new queue; the controller always adds tags of its own
            actions: [sqs:TagQueue]
            resources: *queue
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the queue's tags up to date
            actions: [sqs:TagQueue, sqs:UntagQueue]
            resources: *queue
            phases: [update]
          - reason: Change the queue
            actions: [sqs:SetQueueAttributes]
            resources: *queue
            phases: [update]
          - reason: Delete the queue
            actions: [sqs:DeleteQueue]
            resources: *queue
            phases: [delete]
