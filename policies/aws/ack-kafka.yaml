schema: iamready.workload/v1
name: ack-kafka
cloud: aws
about: The ACK controller for MSK
sources:
  controller: https://github.com/aws-controllers-k8s/kafka-controller/tree/15af3eb20a69f6e0355556f560647918a318bf5b/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
  secret-key:
    about: The id of the KMS key that encrypts a cluster's SCRAM secrets
  cluster-id:
    about: The id that ends a serverless cluster's ARN, once it exists
features:
  first-use:
    about: The account has not used MSK yet and lacks the service-linked role
documents:
  chart/kafka-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-kafka-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for MSK exists (--with first-use checks the right to create it)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=kafka-chart

sets:
  network:
    - reason: Let MSK check the network
      actions: [ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcs]
      phases: [create]
      source: handlers
      inferred: true
    - reason: Create the service-linked role, the first time this account uses MSK
      when: [first-use]
      actions: [iam:CreateServiceLinkedRole]
      resources: ["arn:${partition}:iam::${account}:role/aws-service-role/kafka.amazonaws.com/AWSServiceRoleForKafka"]
      context: { iam:AWSServiceName: kafka.amazonaws.com }
      phases: [create]
      source: handlers
      inferred: true

  any-cluster:
    - reason: Tag the new cluster; the controller always adds tags of its own
      actions: [kafka:TagResource]
      resources: &cluster ["arn:${partition}:kafka:${region}:${account}:cluster/${spec.name}/*"]
      phases: [create]
      source: handlers
      inferred: true
    - use: network
    - reason: Set the cluster's policy
      if_field: [spec.policy]
      actions: [kafka:PutClusterPolicy]
      resources: *cluster
      phases: [create, update]
    - reason: Remove the policy when the manifest drops it
      if_field: [spec.policy]
      actions: [kafka:DeleteClusterPolicy]
      resources: *cluster
      phases: [update]
    - reason: Attach the SCRAM secrets
      if_field: [spec.associatedSCRAMSecrets, spec.associatedSCRAMSecretRefs]
      actions: [kafka:BatchAssociateScramSecret]
      resources: *cluster
      phases: [create, update]
    - reason: Let MSK use those secrets' key
      if_field: [spec.associatedSCRAMSecrets, spec.associatedSCRAMSecretRefs]
      actions: [kms:CreateGrant, kms:DescribeKey]
      resources: ["arn:${partition}:kms:${region}:${account}:key/${secret-key}"]
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Detach the SCRAM secrets
      if_field: [spec.associatedSCRAMSecrets, spec.associatedSCRAMSecretRefs]
      actions: [kafka:BatchDisassociateScramSecret]
      resources: *cluster
      phases: [update, delete]
    # For a Cluster a failure here is not reported, but it holds up most other changes.
    - reason: Keep the cluster's tags up to date
      actions: [kafka:TagResource, kafka:UntagResource]
      resources: *cluster
      phases: [update]
    - reason: Delete the cluster
      actions: [kafka:DeleteCluster]
      resources: *cluster
      phases: [delete]

  serverless:
    - reason: Let MSK check the VPC
      actions: [ec2:DescribeVpcAttribute, ec2:DescribeVpcEndpoints]
      resources: ["arn:${partition}:ec2:${region}:${account}:vpc/*"]
      phases: [create]
      source: handlers
      inferred: true
    - reason: Let MSK create the VPC endpoint
      actions: [ec2:CreateVpcEndpoint]
      resources:
        - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.serverless.vpcConfigs.securityGroupIDs}"
        - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.serverless.vpcConfigs.subnetIDs}"
        - "arn:${partition}:ec2:${region}:${account}:vpc/*"
        - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"
      context:
        aws:RequestTag/AWSMSKManaged: "true"
        aws:RequestTag/ClusterArn: "arn:${partition}:kafka:${region}:${account}:cluster/${spec.name}/${cluster-id}"
      phases: [create]
      source: handlers
      inferred: true
    - reason: Let MSK tag that endpoint
      actions: [ec2:CreateTags]
      resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"]
      context: { ec2:CreateAction: CreateVpcEndpoint }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Let MSK delete that endpoint
      actions: [ec2:DeleteVpcEndpoints]
      resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"]
      context:
        aws:ResourceTag/AWSMSKManaged: "true"
        aws:ResourceTag/ClusterArn: "arn:${partition}:kafka:${region}:${account}:cluster/${spec.name}/${cluster-id}"
        ec2:ResourceTag/AWSMSKManaged: "true"
        ec2:ResourceTag/ClusterArn: "arn:${partition}:kafka:${region}:${account}:cluster/${spec.name}/${cluster-id}"
      phases: [delete]
      source: handlers
      inferred: true

  provisioned:
    - reason: Encrypt the brokers' volumes with your key
      if_field: [spec.provisioned.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID]
      unless_field: ["spec.provisioned.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID=*alias/*"]
      actions: [kms:CreateGrant, kms:DescribeKey]
      resources:
        - "arn:${partition}:kms:${region}:${account}:key/${spec.provisioned.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID}"
      phases: [create]
      source: handlers
      inferred: true
    - reason: Encrypt the brokers' volumes with your key, named by an alias
      if_field: ["spec.provisioned.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID=*alias/*"]
      unless_field: ["spec.provisioned.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID=*alias/aws/*"]
      actions: [kms:CreateGrant, kms:DescribeKey]
      resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
      phases: [create]
      source: handlers
      inferred: true
    - reason: Start the cluster with your configuration
      if_field: [spec.provisioned.configurationInfo]
      actions: [kafka:CreateClusterV2]
      resources:
        - "arn:${partition}:kafka:${region}:${account}:cluster/${spec.name}/*"
        - "arn:${partition}:kafka:${region}:${account}:configuration/${spec.provisioned.configurationInfo.arn|*/*}"
      phases: [create]
    - reason: Set up log delivery
      if_field:
        - spec.provisioned.loggingInfo.brokerLogs.cloudWatchLogs.enabled=true
        - spec.provisioned.loggingInfo.brokerLogs.s3.enabled=true
        - spec.provisioned.loggingInfo.brokerLogs.firehose.enabled=true
      actions: [logs:CreateLogDelivery, logs:GetLogDelivery, logs:ListLogDeliveries]
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Let the logs into the log group
      if_field: [spec.provisioned.loggingInfo.brokerLogs.cloudWatchLogs.enabled=true]
      actions: [logs:DescribeLogGroups, logs:DescribeResourcePolicies, logs:PutResourcePolicy]
      resources: ["*"]
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Let the logs into the bucket
      if_field: [spec.provisioned.loggingInfo.brokerLogs.s3.enabled=true]
      actions: [s3:GetBucketPolicy, s3:PutBucketPolicy]
      resources: ["arn:${partition}:s3:::${spec.provisioned.loggingInfo.brokerLogs.s3.bucket}"]
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Let the logs into the Firehose stream
      if_field: [spec.provisioned.loggingInfo.brokerLogs.firehose.enabled=true]
      actions: [firehose:TagDeliveryStream]
      resources:
        - "arn:${partition}:firehose:${region}:${account}:deliverystream/${spec.provisioned.loggingInfo.brokerLogs.firehose.deliveryStream}"
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Create the service-linked role, the first time this account uses log delivery to Firehose
      when: [first-use]
      if_field: [spec.provisioned.loggingInfo.brokerLogs.firehose.enabled=true]
      actions: [iam:CreateServiceLinkedRole]
      resources:
        - "arn:${partition}:iam::${account}:role/aws-service-role/delivery.logs.amazonaws.com/AWSServiceRoleForLogDelivery"
      context: { iam:AWSServiceName: delivery.logs.amazonaws.com }
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Change log delivery
      if_field:
        - spec.provisioned.loggingInfo.brokerLogs.cloudWatchLogs.enabled=true
        - spec.provisioned.loggingInfo.brokerLogs.s3.enabled=true
        - spec.provisioned.loggingInfo.brokerLogs.firehose.enabled=true
      actions: [logs:DeleteLogDelivery, logs:UpdateLogDelivery]
      phases: [update]
      source: handlers
      inferred: true
    - reason: Let MSK read the certificate authorities of the clients
      if_field: [spec.provisioned.clientAuthentication.tls.certificateAuthorityARNList]
      actions: [acm-pca:GetCertificateAuthorityCertificate]
      resources:
        - "arn:${partition}:acm-pca:${region}:${account}:certificate-authority/${spec.provisioned.clientAuthentication.tls.certificateAuthorityARNList}"
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Resize or upgrade the cluster
      actions: [kafka:UpdateBrokerCount, kafka:UpdateBrokerType, kafka:UpdateClusterKafkaVersion]
      resources: *cluster
      phases: [update]
    - reason: Grow the brokers' volumes
      if_field: [spec.provisioned.brokerNodeGroupInfo.storageInfo]
      actions: [kafka:UpdateBrokerStorage]
      resources: *cluster
      phases: [update]
    - reason: Change how clients sign in
      if_field: [spec.provisioned.clientAuthentication]
      actions: [kafka:UpdateSecurity]
      resources: *cluster
      phases: [update]
    - reason: Change how clients connect
      if_field: [spec.provisioned.brokerNodeGroupInfo.connectivityInfo]
      actions: [kafka:UpdateConnectivity]
      resources: *cluster
      phases: [update]
    - reason: Turn rebalancing on or off
      if_field: [spec.provisioned.rebalancing]
      actions: [kafka:UpdateRebalancing]
      resources: *cluster
      phases: [update]
    - reason: Apply another configuration
      if_field: [spec.provisioned.configurationInfo]
      actions: [kafka:UpdateClusterConfiguration]
      resources:
        - "arn:${partition}:kafka:${region}:${account}:cluster/${spec.name}/*"
        - "arn:${partition}:kafka:${region}:${account}:configuration/${spec.provisioned.configurationInfo.arn|*/*}"
      phases: [update]
    - reason: Change monitoring and logging
      if_field: [spec.provisioned.enhancedMonitoring, spec.provisioned.loggingInfo, spec.provisioned.openMonitoring]
      actions: [kafka:UpdateMonitoring]
      resources: *cluster
      phases: [update]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      kafka.services.k8s.aws/Cluster:
        requests: [{ actions: [kafka:CreateCluster], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Look for the cluster to adopt
            if_field: [metadata.annotations.services.k8s.aws/adoption-policy]
            actions: [kafka:ListClusters]
          - reason: Read the cluster on every reconcile
            actions: [kafka:DescribeCluster, kafka:GetBootstrapBrokers, kafka:GetClusterPolicy, kafka:ListScramSecrets]
            resources: *cluster
          - reason: Create the cluster
            actions: [kafka:CreateCluster]
            resources: *cluster
            phases: [create]
          - use: any-cluster
          - reason: Encrypt the brokers' volumes with your key
            if_field: [spec.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID]
            unless_field: ["spec.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources:
              - "arn:${partition}:kms:${region}:${account}:key/${spec.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the brokers' volumes with your key, named by an alias
            if_field: ["spec.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID=*alias/*"]
            unless_field: ["spec.encryptionInfo.encryptionAtRest.dataVolumeKMSKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Start the cluster with your configuration
            if_field: [spec.configurationInfo]
            actions: [kafka:CreateCluster]
            resources:
              - "arn:${partition}:kafka:${region}:${account}:cluster/${spec.name}/*"
              - "arn:${partition}:kafka:${region}:${account}:configuration/${spec.configurationInfo.arn|*/*}"
            phases: [create]
          - reason: Set up log delivery
            if_field:
              - spec.loggingInfo.brokerLogs.cloudWatchLogs.enabled=true
              - spec.loggingInfo.brokerLogs.s3.enabled=true
              - spec.loggingInfo.brokerLogs.firehose.enabled=true
            actions: [logs:CreateLogDelivery, logs:GetLogDelivery, logs:ListLogDeliveries]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let the logs into the log group
            if_field: [spec.loggingInfo.brokerLogs.cloudWatchLogs.enabled=true]
            actions: [logs:DescribeLogGroups, logs:DescribeResourcePolicies, logs:PutResourcePolicy]
            resources: ["*"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let the logs into the bucket
            if_field: [spec.loggingInfo.brokerLogs.s3.enabled=true]
            actions: [s3:GetBucketPolicy, s3:PutBucketPolicy]
            resources: ["arn:${partition}:s3:::${spec.loggingInfo.brokerLogs.s3.bucket}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let the logs into the Firehose stream
            if_field: [spec.loggingInfo.brokerLogs.firehose.enabled=true]
            actions: [firehose:TagDeliveryStream]
            resources:
              - "arn:${partition}:firehose:${region}:${account}:deliverystream/${spec.loggingInfo.brokerLogs.firehose.deliveryStream}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses log delivery to Firehose
            when: [first-use]
            if_field: [spec.loggingInfo.brokerLogs.firehose.enabled=true]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/delivery.logs.amazonaws.com/AWSServiceRoleForLogDelivery"
            context: { iam:AWSServiceName: delivery.logs.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Change log delivery
            if_field:
              - spec.loggingInfo.brokerLogs.cloudWatchLogs.enabled=true
              - spec.loggingInfo.brokerLogs.s3.enabled=true
              - spec.loggingInfo.brokerLogs.firehose.enabled=true
            actions: [logs:DeleteLogDelivery, logs:UpdateLogDelivery]
            phases: [update]
            source: handlers
            inferred: true
          - reason: Let MSK read the certificate authorities of the clients
            if_field: [spec.clientAuthentication.tls.certificateAuthorityARNList]
            actions: [acm-pca:GetCertificateAuthorityCertificate]
            resources:
              - "arn:${partition}:acm-pca:${region}:${account}:certificate-authority/${spec.clientAuthentication.tls.certificateAuthorityARNList}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Resize or upgrade the cluster
            actions: [kafka:UpdateBrokerCount, kafka:UpdateBrokerType, kafka:UpdateClusterKafkaVersion]
            resources: *cluster
            phases: [update]
          - reason: Grow the brokers' volumes
            if_field: [spec.brokerNodeGroupInfo.storageInfo]
            actions: [kafka:UpdateBrokerStorage]
            resources: *cluster
            phases: [update]
          - reason: Change how clients sign in
            if_field: [spec.clientAuthentication]
            actions: [kafka:UpdateSecurity]
            resources: *cluster
            phases: [update]
          - reason: Change how clients connect
            if_field: [spec.brokerNodeGroupInfo.connectivityInfo]
            actions: [kafka:UpdateConnectivity]
            resources: *cluster
            phases: [update]
          - reason: Turn rebalancing on or off
            if_field: [spec.rebalancing]
            actions: [kafka:UpdateRebalancing]
            resources: *cluster
            phases: [update]
          - reason: Apply another configuration
            if_field: [spec.configurationInfo]
            actions: [kafka:UpdateClusterConfiguration]
            resources:
              - "arn:${partition}:kafka:${region}:${account}:cluster/${spec.name}/*"
              - "arn:${partition}:kafka:${region}:${account}:configuration/${spec.configurationInfo.arn|*/*}"
            phases: [update]
          - reason: Change monitoring and logging
            if_field: [spec.enhancedMonitoring, spec.loggingInfo, spec.openMonitoring]
            actions: [kafka:UpdateMonitoring]
            resources: *cluster
            phases: [update]

      kafka.services.k8s.aws/ServerlessCluster:
        fields_unseen: true
        needs:
          - reason: Look for the cluster to adopt
            if_field: [metadata.annotations.services.k8s.aws/adoption-policy]
            actions: [kafka:ListClustersV2]
          - reason: Read the cluster on every reconcile
            actions: [kafka:DescribeClusterV2, kafka:GetClusterPolicy]
            resources: *cluster
          - reason: Read the cluster's SCRAM secrets on every reconcile
            if_field: [spec.provisioned]
            actions: [kafka:ListScramSecrets]
            resources: *cluster
          - reason: Create the cluster
            actions: [kafka:CreateClusterV2]
            resources: *cluster
            phases: [create]
          - use: any-cluster
          - use: serverless
            unless_field: [spec.provisioned]
          # Despite its name, this kind makes provisioned clusters too.
          - use: provisioned
            if_field: [spec.provisioned]

      kafka.services.k8s.aws/Configuration:
        fields_unseen: true
        needs:
          - reason: Look for the configuration to adopt
            if_field: [metadata.annotations.services.k8s.aws/adoption-policy]
            actions: [kafka:ListConfigurations]
          - reason: Read the configuration on every reconcile
            actions: [kafka:DescribeConfiguration, kafka:DescribeConfigurationRevision]
            resources: &configuration ["arn:${partition}:kafka:${region}:${account}:configuration/${spec.name}/*"]
          - reason: Create the configuration
            actions: [kafka:CreateConfiguration]
            resources: *configuration
            phases: [create]
          - reason: Change the configuration
            actions: [kafka:UpdateConfiguration]
            resources: *configuration
            phases: [update]
          - reason: Delete the configuration
            actions: [kafka:DeleteConfiguration]
            resources: *configuration
            phases: [delete]

      kafka.services.k8s.aws/VPCConnection:
        requests: [{ actions: [kafka:CreateVpcConnection], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the connection on every reconcile
            actions: [kafka:DescribeVpcConnection]
            resources: &connection ["arn:${partition}:kafka:${region}:${account}:vpc-connection/*/*/*"]
          - reason: Create the connection
            actions: [kafka:CreateVpcConnection]
            resources:
              - "arn:${partition}:kafka:${region}:${account}:cluster/${spec.targetClusterARN|*/*}"
              - "arn:${partition}:kafka:${region}:${account}:vpc-connection/*/*/*"
            phases: [create]
          - reason: Tag the new connection; the controller always adds tags of its own
            actions: [kafka:TagResource]
            resources: *connection
            phases: [create]
            source: handlers
            inferred: true
          - use: network
          - reason: Let MSK check the VPC
            actions: [ec2:DescribeVpcAttribute, ec2:DescribeVpcEndpoints]
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let MSK create the VPC endpoint
            actions: [ec2:CreateVpcEndpoint]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroups}"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.clientSubnets}"
              - "arn:${partition}:ec2:${region}:${account}:vpc/${spec.vpcID}"
              - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"
            context:
              aws:RequestTag/AWSMSKManaged: "true"
              aws:RequestTag/ClusterArn: "arn:${partition}:kafka:${region}:${account}:cluster/${spec.targetClusterARN}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let MSK tag that endpoint
            actions: [ec2:CreateTags]
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"]
            context: { ec2:CreateAction: CreateVpcEndpoint }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let MSK delete that endpoint
            actions: [ec2:DeleteVpcEndpoints]
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"]
            context:
              aws:ResourceTag/AWSMSKManaged: "true"
              aws:ResourceTag/ClusterArn: "arn:${partition}:kafka:${region}:${account}:cluster/${spec.targetClusterARN}"
              ec2:ResourceTag/AWSMSKManaged: "true"
              ec2:ResourceTag/ClusterArn: "arn:${partition}:kafka:${region}:${account}:cluster/${spec.targetClusterARN}"
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Keep the connection's tags up to date
            actions: [kafka:TagResource, kafka:UntagResource]
            resources: *connection
            phases: [update]
          - reason: Delete the connection
            actions: [kafka:DeleteVpcConnection]
            resources: *connection
            phases: [delete]
