schema: iamready.workload/v1
name: ack-firehose
cloud: aws
about: The ACK controller for Data Firehose
sources:
  controller: https://github.com/aws-controllers-k8s/firehose-controller/tree/f42591e9252e0db15e10663a2270bbc2f5b550fe/pkg
  api: https://github.com/boto/botocore
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
documents:
  chart/firehose-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-firehose-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=firehose-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      firehose.services.k8s.aws/DeliveryStream:
        requests: [{ actions: [firehose:CreateDeliveryStream], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the stream on every reconcile
            actions: [firehose:DescribeDeliveryStream, firehose:ListTagsForDeliveryStream]
            resources: &stream ["arn:${partition}:firehose:${region}:${account}:deliverystream/${spec.deliveryStreamName}"]
          - reason: Create the stream
            actions: [firehose:CreateDeliveryStream]
            resources: *stream
            phases: [create]
          - reason: Tag the new stream; the controller always adds tags of its own
            actions: [firehose:TagDeliveryStream]
            resources: *stream
            phases: [create]
            source: api
          - reason: Give Firehose the role that delivers to the endpoint
            if_field: [spec.httpEndpointDestinationConfiguration.roleARN, spec.httpEndpointDestinationConfiguration.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.httpEndpointDestinationConfiguration.roleARN}"]
            context: { iam:PassedToService: firehose.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give Firehose the role that backs up to S3
            if_field:
              - spec.httpEndpointDestinationConfiguration.s3Configuration.roleARN
              - spec.httpEndpointDestinationConfiguration.s3Configuration.roleRef
            actions: [iam:PassRole]
            resources:
              - "arn:${partition}:iam::${account}:role/${spec.httpEndpointDestinationConfiguration.s3Configuration.roleARN}"
            context: { iam:PassedToService: firehose.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give Firehose the role that reads the endpoint's secret
            if_field:
              - spec.httpEndpointDestinationConfiguration.secretsManagerConfiguration.roleARN
              - spec.httpEndpointDestinationConfiguration.secretsManagerConfiguration.roleRef
            actions: [iam:PassRole]
            resources:
              - "arn:${partition}:iam::${account}:role/${spec.httpEndpointDestinationConfiguration.secretsManagerConfiguration.roleARN}"
            context: { iam:PassedToService: firehose.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the stream with your key
            if_field: [spec.deliveryStreamEncryptionConfiguration.keyARN, spec.deliveryStreamEncryptionConfiguration.keyRef]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.deliveryStreamEncryptionConfiguration.keyARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Change or stop the stream's encryption
            if_field: [spec.deliveryStreamEncryptionConfiguration]
            actions: [firehose:StartDeliveryStreamEncryption, firehose:StopDeliveryStreamEncryption]
            resources: *stream
            phases: [update]
          - reason: Keep the stream's tags up to date
            actions: [firehose:TagDeliveryStream, firehose:UntagDeliveryStream]
            resources: *stream
            phases: [update]
          - reason: Change the stream's destination
            actions: [firehose:UpdateDestination]
            resources: *stream
            phases: [update]
          - reason: Delete the stream
            actions: [firehose:DeleteDeliveryStream]
            resources: *stream
            phases: [delete]
