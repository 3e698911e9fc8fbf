schema: iamready.workload/v1
name: ack-kinesis
cloud: aws
about: The ACK controller for Kinesis Data Streams
sources:
  controller: https://github.com/aws-controllers-k8s/kinesis-controller/tree/bb942616b90b1bdb7431af429824e169204c2485/pkg
source: controller
documents:
  chart/kinesis-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-kinesis-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - what releases after v1.3.2 may add to a stream (encryption, retention or a resource policy)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=kinesis-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      kinesis.services.k8s.aws/Stream:
        needs:
          - reason: Read the stream on every reconcile
            actions: [kinesis:DescribeStreamSummary, kinesis:ListTagsForStream]
            resources: &stream ["arn:${partition}:kinesis:${region}:${account}:stream/${spec.name}"]
          - reason: Create the stream
            actions: [kinesis:CreateStream]
            resources: *stream
            phases: [create]
          - reason: Tag the new stream; the controller always adds tags of its own
            actions: [kinesis:AddTagsToStream]
            resources: *stream
            phases: [create]
          - reason: Keep the stream's tags up to date
            actions: [kinesis:AddTagsToStream, kinesis:RemoveTagsFromStream]
            resources: *stream
            phases: [update]
          - reason: Change the number of shards
            if_field: [spec.shardCount]
            actions: [kinesis:UpdateShardCount]
            phases: [update]
          - reason: Delete the stream
            actions: [kinesis:DeleteStream]
            resources: *stream
            phases: [delete]
