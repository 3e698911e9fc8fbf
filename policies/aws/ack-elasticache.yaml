schema: iamready.workload/v1
name: ack-elasticache
cloud: aws
about: The ACK controller for ElastiCache
sources:
  controller: https://github.com/aws-controllers-k8s/elasticache-controller/tree/a99ef75996909c753bdacbfd3045317200a8d1ed/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used ElastiCache yet and lacks the service-linked role
    default: true
documents:
  chart/elasticache-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-elasticache-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=elasticache-chart

sets:
  service-linked-role:
    - reason: Create the service-linked role, the first time this account uses ElastiCache
      when: [first-use]
      actions: [iam:CreateServiceLinkedRole]
      resources:
        - "arn:${partition}:iam::${account}:role/aws-service-role/elasticache.amazonaws.com/AWSServiceRoleForElastiCache"
      context: { iam:AWSServiceName: elasticache.amazonaws.com }
      phases: [create]
      source: handlers
      inferred: true
  customer-key:
    - reason: Encrypt the data with your key
      if_field: [spec.kmsKeyID, spec.kmsKeyRef]
      unless_field: ["spec.kmsKeyID=*alias/*"]
      actions: [kms:CreateGrant, kms:DescribeKey]
      resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKeyID}"]
      phases: [create]
      source: handlers
      inferred: true
    - reason: Encrypt the data with your key, named by an alias
      if_field: ["spec.kmsKeyID=*alias/*"]
      unless_field: ["spec.kmsKeyID=*alias/aws/*"]
      actions: [kms:CreateGrant, kms:DescribeKey]
      resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
      phases: [create]
      source: handlers
      inferred: true
  logs-and-seed:
    - reason: Start delivering its logs
      if_field: [spec.logDeliveryConfigurations]
      actions: [logs:CreateLogDelivery, logs:GetLogDelivery, logs:ListLogDeliveries]
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Change or stop the delivery of its logs
      if_field: [spec.logDeliveryConfigurations]
      actions: [logs:DeleteLogDelivery, logs:UpdateLogDelivery]
      phases: [update]
      source: handlers
      inferred: true
    - reason: Let the delivery write to the log group
      if_field: [spec.logDeliveryConfigurations.destinationDetails.cloudWatchLogsDetails]
      actions: [logs:DescribeLogGroups, logs:DescribeResourcePolicies, logs:PutResourcePolicy]
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Let the delivery write to the Firehose stream
      if_field: [spec.logDeliveryConfigurations.destinationDetails.kinesisFirehoseDetails]
      actions: [firehose:TagDeliveryStream]
      resources:
        - "arn:${partition}:firehose:${region}:${account}:deliverystream/${spec.logDeliveryConfigurations.destinationDetails.kinesisFirehoseDetails.deliveryStream}"
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Create the service-linked role, the first time this account delivers logs to Firehose
      when: [first-use]
      if_field: [spec.logDeliveryConfigurations.destinationDetails.kinesisFirehoseDetails]
      actions: [iam:CreateServiceLinkedRole]
      resources:
        - "arn:${partition}:iam::${account}:role/aws-service-role/delivery.logs.amazonaws.com/AWSServiceRoleForLogDelivery"
      context: { iam:AWSServiceName: delivery.logs.amazonaws.com }
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Fill the cache from snapshot files in S3
      if_field: [spec.snapshotARNs]
      actions: [s3:GetObject]
      resources: ["arn:${partition}:s3:::${spec.snapshotARNs|*/*}"]
      phases: [create]
      source: handlers
      inferred: true

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      elasticache.services.k8s.aws/CacheCluster:
        requests: [{ actions: [elasticache:CreateCacheCluster], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the cluster on every reconcile
            actions: [elasticache:DescribeCacheClusters, elasticache:ListTagsForResource]
            resources: &cluster ["arn:${partition}:elasticache:${region}:${account}:cluster:${spec.cacheClusterID}"]
          - reason: Create the cluster
            actions: [elasticache:CreateCacheCluster]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:cluster:${spec.cacheClusterID}"
              - "arn:${partition}:elasticache:${region}:${account}:parametergroup:${spec.cacheParameterGroupName}"
            phases: [create]
          - reason: Tag the new cluster; the controller always adds tags of its own
            actions: [elasticache:AddTagsToResource]
            resources: *cluster
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the cluster's tags up to date
            actions: [elasticache:AddTagsToResource, elasticache:RemoveTagsFromResource]
            resources: *cluster
            phases: [update]
          - reason: Change the cluster
            actions: [elasticache:ModifyCacheCluster]
            resources: *cluster
            phases: [update]
          - reason: Delete the cluster
            actions: [elasticache:DeleteCacheCluster]
            resources: *cluster
            phases: [delete]
          - reason: Create the cluster in its subnet group
            if_field: [spec.cacheSubnetGroupName, spec.cacheSubnetGroupRef]
            actions: [elasticache:CreateCacheCluster]
            resources: &subnetgroup
              - "arn:${partition}:elasticache:${region}:${account}:subnetgroup:${spec.cacheSubnetGroupName}"
            phases: [create]
          - reason: Create the cluster in its replication group
            if_field: [spec.replicationGroupID, spec.replicationGroupRef]
            actions: [elasticache:CreateCacheCluster]
            resources: &replicationgroup
              - "arn:${partition}:elasticache:${region}:${account}:replicationgroup:${spec.replicationGroupID}"
            phases: [create]
          - reason: Create the cluster from a snapshot
            if_field: [spec.snapshotName, spec.snapshotRef]
            actions: [elasticache:CreateCacheCluster]
            resources: &snapshot ["arn:${partition}:elasticache:${region}:${account}:snapshot:${spec.snapshotName}"]
            phases: [create]
          - use: logs-and-seed
          - reason: Change the cluster's parameter group
            if_field: [spec.cacheParameterGroupName, spec.cacheParameterGroupRef]
            actions: [elasticache:ModifyCacheCluster]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:parametergroup:${spec.cacheParameterGroupName}"
            phases: [update]
          - use: service-linked-role

      elasticache.services.k8s.aws/ReplicationGroup:
        requests: [{ actions: [elasticache:CreateReplicationGroup], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the replication group on every reconcile
            actions:
              - elasticache:DescribeEvents
              - elasticache:DescribeReplicationGroups
              - elasticache:ListAllowedNodeTypeModifications
              - elasticache:ListTagsForResource
            resources: *replicationgroup
          - reason: Read the group's nodes on every reconcile
            actions: [elasticache:DescribeCacheClusters]
            resources: ["arn:${partition}:elasticache:${region}:${account}:cluster:${spec.replicationGroupID}-*"]
          - reason: Create the replication group
            actions: [elasticache:CreateReplicationGroup]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:replicationgroup:${spec.replicationGroupID}"
              - "arn:${partition}:elasticache:${region}:${account}:parametergroup:${spec.cacheParameterGroupName}"
            phases: [create]
          - reason: Create the group in its subnet group
            if_field: [spec.cacheSubnetGroupName, spec.cacheSubnetGroupRef]
            actions: [elasticache:CreateReplicationGroup]
            resources: *subnetgroup
            phases: [create]
          - reason: Create the group from a snapshot
            if_field: [spec.snapshotName, spec.snapshotRef]
            actions: [elasticache:CreateReplicationGroup]
            resources: *snapshot
            phases: [create]
          - reason: Create the group around an existing cluster
            if_field: [spec.primaryClusterID]
            actions: [elasticache:CreateReplicationGroup]
            resources: ["arn:${partition}:elasticache:${region}:${account}:cluster:${spec.primaryClusterID}"]
            phases: [create]
          - reason: Give the group its user groups
            if_field: [spec.userGroupIDs, spec.userGroupRefs]
            actions: [elasticache:CreateReplicationGroup, elasticache:ModifyReplicationGroup]
            resources: ["arn:${partition}:elasticache:${region}:${account}:usergroup:${spec.userGroupIDs}"]
            phases: [create, update]
          - reason: Tag the new replication group; the controller always adds tags of its own
            actions: [elasticache:AddTagsToResource]
            resources: *replicationgroup
            phases: [create]
            source: handlers
            inferred: true
          - use: customer-key
          - use: service-linked-role
          - use: logs-and-seed
          - reason: Give the group its cache security groups
            if_field: [spec.cacheSecurityGroupNames]
            actions: [elasticache:CreateReplicationGroup, elasticache:ModifyReplicationGroup]
            resources: ["arn:${partition}:elasticache:${region}:${account}:securitygroup:${spec.cacheSecurityGroupNames}"]
            phases: [create, update]
          - reason: Keep the replication group's tags up to date
            actions: [elasticache:AddTagsToResource, elasticache:RemoveTagsFromResource]
            resources: *replicationgroup
            phases: [update]
          - reason: Change or resize the replication group
            actions:
              - elasticache:DecreaseReplicaCount
              - elasticache:IncreaseReplicaCount
              - elasticache:ModifyReplicationGroup
              - elasticache:ModifyReplicationGroupShardConfiguration
            resources: *replicationgroup
            phases: [update]
          - reason: Change the group's parameter group
            if_field: [spec.cacheParameterGroupName, spec.cacheParameterGroupRef]
            actions: [elasticache:ModifyReplicationGroup]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:parametergroup:${spec.cacheParameterGroupName}"
            phases: [update]
          - reason: Delete the replication group
            actions: [elasticache:DeleteReplicationGroup]
            resources: *replicationgroup
            phases: [delete]

      elasticache.services.k8s.aws/CacheParameterGroup:
        requests: [{ actions: [elasticache:CreateCacheParameterGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the parameter group on every reconcile
            actions:
              - elasticache:DescribeCacheParameterGroups
              - elasticache:DescribeCacheParameters
              - elasticache:DescribeEvents
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:parametergroup:${spec.cacheParameterGroupName}"
          - reason: Create the parameter group
            actions: [elasticache:CreateCacheParameterGroup]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:parametergroup:${spec.cacheParameterGroupName}"
            phases: [create]
          - reason: Tag the new parameter group; the controller always adds tags of its own
            actions: [elasticache:AddTagsToResource]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:parametergroup:${spec.cacheParameterGroupName}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the parameter group
            actions: [elasticache:DeleteCacheParameterGroup]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:parametergroup:${spec.cacheParameterGroupName}"
            phases: [delete]
          - reason: Set its parameters
            if_field: [spec.parameterNameValues]
            actions: [elasticache:ModifyCacheParameterGroup, elasticache:ResetCacheParameterGroup]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:parametergroup:${spec.cacheParameterGroupName}"
            phases: [create, update]

      elasticache.services.k8s.aws/CacheSubnetGroup:
        requests: [{ actions: [elasticache:CreateCacheSubnetGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the subnet group on every reconcile
            actions: [elasticache:DescribeCacheSubnetGroups, elasticache:DescribeEvents]
            resources: *subnetgroup
          - reason: Create the subnet group
            actions: [elasticache:CreateCacheSubnetGroup]
            resources: *subnetgroup
            phases: [create]
          - reason: Tag the new subnet group; the controller always adds tags of its own
            actions: [elasticache:AddTagsToResource]
            resources: *subnetgroup
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the subnet group
            actions: [elasticache:ModifyCacheSubnetGroup]
            resources: *subnetgroup
            phases: [update]
          - reason: Delete the subnet group
            actions: [elasticache:DeleteCacheSubnetGroup]
            resources: *subnetgroup
            phases: [delete]
          - use: service-linked-role

      elasticache.services.k8s.aws/ServerlessCache:
        requests: [{ actions: [elasticache:CreateServerlessCache], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the cache on every reconcile
            actions: [elasticache:DescribeServerlessCaches, elasticache:ListTagsForResource]
            resources: &serverlesscache
              - "arn:${partition}:elasticache:${region}:${account}:serverlesscache:${spec.serverlessCacheName}"
          - reason: Create the cache
            actions: [elasticache:CreateServerlessCache]
            resources: *serverlesscache
            phases: [create]
          - reason: Tag the new cache; the controller always adds tags of its own
            actions: [elasticache:AddTagsToResource]
            resources: *serverlesscache
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the cache's tags up to date
            actions: [elasticache:AddTagsToResource, elasticache:RemoveTagsFromResource]
            resources: *serverlesscache
            phases: [update]
          - reason: Change the cache
            actions: [elasticache:ModifyServerlessCache]
            resources: *serverlesscache
            phases: [update]
          - reason: Delete the cache
            actions: [elasticache:DeleteServerlessCache]
            resources: *serverlesscache
            phases: [delete]
          - reason: Give the cache its user group
            if_field: [spec.userGroupID, spec.userGroupRef]
            actions: [elasticache:CreateServerlessCache, elasticache:ModifyServerlessCache]
            resources: &usergroup ["arn:${partition}:elasticache:${region}:${account}:usergroup:${spec.userGroupID}"]
            phases: [create, update]
          # The context of these two is what AmazonElastiCacheFullAccess expects.
          - reason: Let ElastiCache create the cache's VPC endpoint
            actions: [ec2:CreateVpcEndpoint]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc/*"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetIDs}"
              - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroupIDs}"
            context: { ec2:VpceServiceName: "com.amazonaws.elasticache.serverless.*" }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let ElastiCache tag the cache's VPC endpoint
            actions: [ec2:CreateTags]
            resources: ["arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"]
            context: { ec2:CreateAction: CreateVpcEndpoint, aws:RequestTag/AmazonElastiCacheManaged: "true" }
            phases: [create]
            source: handlers
            inferred: true
          - use: customer-key
          - use: service-linked-role

      elasticache.services.k8s.aws/ServerlessCacheSnapshot:
        requests: [{ actions: [elasticache:CreateServerlessCacheSnapshot], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the snapshot on every reconcile
            actions: [elasticache:DescribeServerlessCacheSnapshots, elasticache:ListTagsForResource]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:serverlesscachesnapshot:${spec.serverlessCacheSnapshotName}"
          - reason: Create the snapshot
            actions: [elasticache:CreateServerlessCacheSnapshot]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:serverlesscachesnapshot:${spec.serverlessCacheSnapshotName}"
              - "arn:${partition}:elasticache:${region}:${account}:serverlesscache:${spec.serverlessCacheName}"
            phases: [create]
          - reason: Tag the new snapshot; the controller always adds tags of its own
            actions: [elasticache:AddTagsToResource]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:serverlesscachesnapshot:${spec.serverlessCacheSnapshotName}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the snapshot's tags up to date
            actions: [elasticache:AddTagsToResource, elasticache:RemoveTagsFromResource]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:serverlesscachesnapshot:${spec.serverlessCacheSnapshotName}"
            phases: [update]
          - reason: Delete the snapshot
            actions: [elasticache:DeleteServerlessCacheSnapshot]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:serverlesscachesnapshot:${spec.serverlessCacheSnapshotName}"
            phases: [delete]
          - use: customer-key

      elasticache.services.k8s.aws/Snapshot:
        requests: [{ actions: [elasticache:CreateSnapshot], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the snapshot on every reconcile
            actions: [elasticache:DescribeSnapshots]
            resources: *snapshot
          - reason: Create the snapshot
            unless_field: [spec.sourceSnapshotName, spec.sourceSnapshotRef]
            actions: [elasticache:CreateSnapshot]
            resources: *snapshot
            phases: [create]
          - reason: Take a snapshot of the cluster
            if_field: [spec.cacheClusterID, spec.cacheClusterRef]
            actions: [elasticache:CreateSnapshot]
            resources: *cluster
            phases: [create]
          - reason: Take a snapshot of the replication group
            if_field: [spec.replicationGroupID, spec.replicationGroupRef]
            actions: [elasticache:CreateSnapshot]
            resources: *replicationgroup
            phases: [create]
          - reason: Copy another snapshot
            if_field: [spec.sourceSnapshotName, spec.sourceSnapshotRef]
            actions: [elasticache:CopySnapshot]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:snapshot:${spec.snapshotName}"
              - "arn:${partition}:elasticache:${region}:${account}:snapshot:${spec.sourceSnapshotName}"
            phases: [create]
          - reason: Tag the new snapshot; the controller always adds tags of its own
            actions: [elasticache:AddTagsToResource]
            resources: *snapshot
            phases: [create]
            source: controller
            inferred: true
          - use: customer-key
          - reason: Delete the snapshot
            actions: [elasticache:DeleteSnapshot]
            resources: *snapshot
            phases: [delete]

      elasticache.services.k8s.aws/User:
        requests: [{ actions: [elasticache:CreateUser], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the user on every reconcile
            actions: [elasticache:DescribeUsers]
            resources: &user ["arn:${partition}:elasticache:${region}:${account}:user:${spec.userID}"]
          - reason: Create the user
            actions: [elasticache:CreateUser]
            resources: *user
            phases: [create]
          - reason: Tag the new user; the controller always adds tags of its own
            actions: [elasticache:AddTagsToResource]
            resources: *user
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the user
            actions: [elasticache:ModifyUser]
            resources: *user
            phases: [update]
          - reason: Delete the user
            actions: [elasticache:DeleteUser]
            resources: *user
            phases: [delete]

      elasticache.services.k8s.aws/UserGroup:
        requests: [{ actions: [elasticache:CreateUserGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the user group on every reconcile
            actions: [elasticache:DescribeUserGroups]
            resources: *usergroup
          - reason: Create the user group
            actions: [elasticache:CreateUserGroup]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:usergroup:${spec.userGroupID}"
              - "arn:${partition}:elasticache:${region}:${account}:user:${spec.userIDs}"
            phases: [create]
          - reason: Tag the new user group; the controller always adds tags of its own
            actions: [elasticache:AddTagsToResource]
            resources: *usergroup
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the user group
            actions: [elasticache:ModifyUserGroup]
            resources:
              - "arn:${partition}:elasticache:${region}:${account}:usergroup:${spec.userGroupID}"
              - "arn:${partition}:elasticache:${region}:${account}:user:${spec.userIDs}"
            phases: [update]
          - reason: Delete the user group
            actions: [elasticache:DeleteUserGroup]
            resources: *usergroup
            phases: [delete]
