schema: iamready.workload/v1
name: ack-applicationautoscaling
cloud: aws
about: The ACK controller for Application Auto Scaling
sources:
  controller: https://github.com/aws-controllers-k8s/applicationautoscaling-controller/tree/495c0e8d9b48710f0a86c532fcba061611531e71/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  validation: https://github.com/awsdocs/application-auto-scaling-user-guide/blob/8e4642f5154aa3ee260336388c83943778fae06f/doc_source/security_iam_permission_validation.md
  target-services: https://github.com/awsdocs/application-auto-scaling-user-guide/blob/8e4642f5154aa3ee260336388c83943778fae06f/doc_source/security_iam_id-based-policy-examples.md
  linked-roles: https://github.com/awsdocs/application-auto-scaling-user-guide/blob/8e4642f5154aa3ee260336388c83943778fae06f/doc_source/application-auto-scaling-service-linked-roles.md
source: controller
features:
  first-use:
    about: The account has not used Application Auto Scaling for this service yet and lacks the service-linked role
documents:
  chart/applicationautoscaling-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-applicationautoscaling-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=applicationautoscaling-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      applicationautoscaling.services.k8s.aws/ScalableTarget:
        fields_unseen: true
        needs:
          - reason: Read the target on every reconcile
            actions: [application-autoscaling:DescribeScalableTargets]
          - reason: Register or change the target
            actions: [application-autoscaling:RegisterScalableTarget]
            resources: &scalable-target
              - "arn:${partition}:application-autoscaling:${region}:${account}:scalable-target/*"
            context:
              application-autoscaling:service-namespace: "${spec.serviceNamespace}"
              application-autoscaling:scalable-dimension: "${spec.scalableDimension}"
            phases: [create, update]
          - reason: Deregister the target
            actions: [application-autoscaling:DeregisterScalableTarget]
            resources: *scalable-target
            context:
              application-autoscaling:service-namespace: "${spec.serviceNamespace}"
              application-autoscaling:scalable-dimension: "${spec.scalableDimension}"
            phases: [delete]
          - reason: Give Application Auto Scaling the role that scales the target
            if_field: [spec.roleARN, spec.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          # AWS tests these rights, and those below, with calls that name no real resource. Its guide grants them on
          # all.
          - reason: Let Application Auto Scaling check that you may manage alarms
            actions: [cloudwatch:DeleteAlarms, cloudwatch:DescribeAlarms, cloudwatch:PutMetricAlarm]
            phases: [create, update]
            source: validation
          - reason: Let Application Auto Scaling check that you may scale AppStream fleets
            if_field: [spec.serviceNamespace=appstream]
            actions: [appstream:DescribeFleets, appstream:UpdateFleet]
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales AppStream fleets
            when: [first-use]
            if_field: [spec.serviceNamespace=appstream]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/appstream.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_AppStreamFleet"
            context: { iam:AWSServiceName: appstream.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale Keyspaces tables
            if_field: [spec.serviceNamespace=cassandra]
            actions: [cassandra:Alter, cassandra:Select]
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales Keyspaces tables
            when: [first-use]
            if_field: [spec.serviceNamespace=cassandra]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/cassandra.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_CassandraTable"
            context: { iam:AWSServiceName: cassandra.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale Comprehend endpoints
            if_field: [spec.serviceNamespace=comprehend]
            actions: [comprehend:DescribeEndpoint, comprehend:UpdateEndpoint]
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales Comprehend endpoints
            when: [first-use]
            if_field: [spec.serviceNamespace=comprehend]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/comprehend.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_ComprehendEndpoint"
            context: { iam:AWSServiceName: comprehend.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale custom resources
            if_field: [spec.serviceNamespace=custom-resource]
            actions: [execute-api:Invoke]
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales custom resources
            when: [first-use]
            if_field: [spec.serviceNamespace=custom-resource]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/custom-resource.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_CustomResource"
            context: { iam:AWSServiceName: custom-resource.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale DynamoDB tables
            if_field: [spec.serviceNamespace=dynamodb]
            actions: [dynamodb:DescribeTable, dynamodb:UpdateTable]
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales DynamoDB tables
            when: [first-use]
            if_field: [spec.serviceNamespace=dynamodb]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/dynamodb.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_DynamoDBTable"
            context: { iam:AWSServiceName: dynamodb.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale Spot Fleets
            if_field: [spec.serviceNamespace=ec2]
            actions: [ec2:DescribeSpotFleetRequests, ec2:ModifySpotFleetRequest]
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales Spot Fleets
            when: [first-use]
            if_field: [spec.serviceNamespace=ec2]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ec2.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_EC2SpotFleetRequest"
            context: { iam:AWSServiceName: ec2.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale ECS services
            if_field: [spec.serviceNamespace=ecs]
            actions: [ecs:DescribeServices, ecs:UpdateService]
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales ECS services
            when: [first-use]
            if_field: [spec.serviceNamespace=ecs]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ecs.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_ECSService"
            context: { iam:AWSServiceName: ecs.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale ElastiCache groups
            if_field: [spec.serviceNamespace=elasticache]
            actions:
              - elasticache:DecreaseReplicaCount
              - elasticache:DescribeCacheClusters
              - elasticache:DescribeCacheParameters
              - elasticache:DescribeReplicationGroups
              - elasticache:IncreaseReplicaCount
              - elasticache:ModifyReplicationGroupShardConfiguration
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales ElastiCache groups
            when: [first-use]
            if_field: [spec.serviceNamespace=elasticache]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/elasticache.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_ElastiCacheRG"
            context: { iam:AWSServiceName: elasticache.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale EMR clusters
            if_field: [spec.serviceNamespace=elasticmapreduce]
            actions: [elasticmapreduce:ListInstanceGroups, elasticmapreduce:ModifyInstanceGroups]
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Let Application Auto Scaling check that you may scale MSK storage
            if_field: [spec.serviceNamespace=kafka]
            actions: [kafka:DescribeCluster, kafka:DescribeClusterOperation, kafka:UpdateBrokerStorage]
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales MSK storage
            when: [first-use]
            if_field: [spec.serviceNamespace=kafka]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/kafka.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_KafkaCluster"
            context: { iam:AWSServiceName: kafka.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale Lambda concurrency
            if_field: [spec.serviceNamespace=lambda]
            actions:
              - lambda:DeleteProvisionedConcurrencyConfig
              - lambda:GetProvisionedConcurrencyConfig
              - lambda:PutProvisionedConcurrencyConfig
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales Lambda concurrency
            when: [first-use]
            if_field: [spec.serviceNamespace=lambda]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/lambda.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_LambdaConcurrency"
            context: { iam:AWSServiceName: lambda.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale Neptune clusters
            if_field: [spec.serviceNamespace=neptune]
            actions:
              - rds:AddTagsToResource
              - rds:CreateDBInstance
              - rds:DeleteDBInstance
              - rds:DescribeDBClusterParameters
              - rds:DescribeDBClusters
              - rds:DescribeDBInstances
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales Neptune clusters
            when: [first-use]
            if_field: [spec.serviceNamespace=neptune]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/neptune.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_NeptuneCluster"
            context: { iam:AWSServiceName: neptune.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale Aurora replicas
            if_field: [spec.serviceNamespace=rds]
            actions:
              - rds:AddTagsToResource
              - rds:CreateDBInstance
              - rds:DeleteDBInstance
              - rds:DescribeDBClusters
              - rds:DescribeDBInstances
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales Aurora replicas
            when: [first-use]
            if_field: [spec.serviceNamespace=rds]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/rds.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_RDSCluster"
            context: { iam:AWSServiceName: rds.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles
          - reason: Let Application Auto Scaling check that you may scale SageMaker endpoints
            if_field: [spec.serviceNamespace=sagemaker]
            actions:
              - sagemaker:DescribeEndpoint
              - sagemaker:DescribeEndpointConfig
              - sagemaker:UpdateEndpointWeightsAndCapacities
            resources: ["*"]
            phases: [create, update]
            source: target-services
          - reason: Create the service-linked role, the first time this account scales SageMaker endpoints
            when: [first-use]
            if_field: [spec.serviceNamespace=sagemaker]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/sagemaker.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_SageMakerEndpoint"
            context: { iam:AWSServiceName: sagemaker.application-autoscaling.amazonaws.com }
            phases: [create]
            source: linked-roles

      applicationautoscaling.services.k8s.aws/ScalingPolicy:
        fields_unseen: true
        needs:
          - reason: Read the policy on every reconcile
            actions: [application-autoscaling:DescribeScalingPolicies]
          - reason: Create or change the policy
            actions: [application-autoscaling:PutScalingPolicy]
            resources: *scalable-target
            context:
              application-autoscaling:service-namespace: "${spec.serviceNamespace}"
              application-autoscaling:scalable-dimension: "${spec.scalableDimension}"
            phases: [create, update]
          - reason: Delete the policy
            actions: [application-autoscaling:DeleteScalingPolicy]
            resources: *scalable-target
            context:
              application-autoscaling:service-namespace: "${spec.serviceNamespace}"
              application-autoscaling:scalable-dimension: "${spec.scalableDimension}"
            phases: [delete]
          - reason: Let Application Auto Scaling check that you may manage the alarms that track the metric
            if_field: [spec.targetTrackingScalingPolicyConfiguration]
            actions: [cloudwatch:DeleteAlarms, cloudwatch:DescribeAlarms, cloudwatch:PutMetricAlarm]
            phases: [create, update]
            source: target-services
            inferred: true
