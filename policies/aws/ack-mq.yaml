schema: iamready.workload/v1
name: ack-mq
cloud: aws
about: The ACK controller for Amazon MQ
sources:
  controller: https://github.com/aws-controllers-k8s/mq-controller/tree/139c315970f2aa556a9292f5ca313149624d45ba/pkg
  api: https://github.com/boto/botocore
  handlers: https://github.com/aws-cloudformation/cfn-lint
  guide: https://github.com/awsdocs/amazon-mq-developer-guide/tree/ff1b069c8711c9887e6b808bc5f89a280bcb7693/doc_source
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used RabbitMQ brokers yet and lacks the service-linked role
documents:
  chart/mq-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-mq-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for RabbitMQ brokers exists (--with first-use checks the right to create it)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=mq-chart

sets:
  activemq:
    - reason: Let Amazon MQ create the broker's network interfaces
      actions: [ec2:CreateNetworkInterface, ec2:DescribeNetworkInterfacePermissions, ec2:DescribeNetworkInterfaces]
      resources:
        - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
        - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroups}"
        - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetIDs}"
      phases: [create]
      source: guide
    - reason: Let Amazon MQ attach those interfaces
      actions: [ec2:CreateNetworkInterfacePermission]
      resources: &interface ["arn:${partition}:ec2:${region}:${account}:network-interface/*"]
      context: { ec2:AuthorizedService: mq.amazonaws.com }
      phases: [create]
      source: guide
    # Without this the broker starts, but the logs that the manifest asks for are lost.
    - reason: Let Amazon MQ create the broker's log groups
      if_field: [spec.logs.audit=true, spec.logs.general=true]
      actions: [logs:CreateLogGroup]
      resources: ["arn:${partition}:logs:${region}:${account}:log-group:/aws/amazonmq/*"]
      phases: [create, update]
      source: guide
    - reason: Let Amazon MQ delete those interfaces
      actions: [ec2:DeleteNetworkInterface, ec2:DeleteNetworkInterfacePermission, ec2:DetachNetworkInterface]
      resources: *interface
      phases: [delete]
      source: handlers
      inferred: true

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      mq.services.k8s.aws/Broker:
        requests: [{ actions: [mq:CreateBroker], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the broker on every reconcile
            actions: [mq:DescribeBroker]
            resources: &broker ["arn:${partition}:mq:${region}:${account}:broker:${spec.name}:*"]
          - reason: Create the broker
            actions: [mq:CreateBroker]
            phases: [create]
          - reason: Tag the new broker; the controller always adds tags of its own
            actions: [mq:CreateTags]
            resources: *broker
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let Amazon MQ check the network
            actions:
              - ec2:DescribeInternetGateways
              - ec2:DescribeRouteTables
              - ec2:DescribeSecurityGroups
              - ec2:DescribeSubnets
              - ec2:DescribeVpcs
            phases: [create]
            source: api
          - use: activemq
            unless_field: [spec.engineType=RabbitMQ, spec.engineType=RABBITMQ, spec.engineType=rabbitmq]
          - reason: Create the service-linked role, the first time this account uses RabbitMQ brokers
            when: [first-use]
            if_field: [spec.engineType=RabbitMQ, spec.engineType=RABBITMQ, spec.engineType=rabbitmq]
            actions: [iam:CreateServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/mq.amazonaws.com/AWSServiceRoleForAmazonMQ"]
            context: { iam:AWSServiceName: mq.amazonaws.com }
            phases: [create]
            source: guide
            inferred: true
          - reason: Encrypt the broker's storage with your key
            if_field: [spec.encryptionOptions.kmsKeyID, spec.encryptionOptions.kmsKeyRef]
            unless_field: ["spec.encryptionOptions.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionOptions.kmsKeyID}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the broker's storage with your key, named by an alias
            if_field: ["spec.encryptionOptions.kmsKeyID=*alias/*"]
            unless_field: ["spec.encryptionOptions.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the broker
            actions: [mq:UpdateBroker]
            resources: *broker
            phases: [update]
          - reason: Delete the broker
            actions: [mq:DeleteBroker]
            resources: *broker
            phases: [delete]
