schema: iamready.workload/v1
name: ack-rds
cloud: aws
about: The ACK controller for RDS
sources:
  controller: https://github.com/aws-controllers-k8s/rds-controller/tree/8b3f5f2746e22133ba4670d9c4688c97bd95c31c/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
  default-key: https://github.com/aws-ia/terraform-aws-eks-ack-addons/issues/45
  managed-password: https://github.com/aws-controllers-k8s/rds-controller/pull/251
source: controller
variables:
  default-secrets-key:
    about: The id of the KMS key behind alias/aws/secretsmanager
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
  instance-role:
    about: The role in an RDS Custom instance's profile
features:
  first-use:
    about: The account has not used RDS yet and lacks the service-linked role
    default: true
documents:
  chart/rds-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-rds-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - what a replica needs in its source's region, and what joining a directory needs of Directory Service
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=rds-chart

sets:
  service-linked-role:
    - reason: Create the service-linked role, the first time this account uses RDS
      when: [first-use]
      actions: [iam:CreateServiceLinkedRole]
      resources: ["arn:${partition}:iam::${account}:role/aws-service-role/rds.amazonaws.com/AWSServiceRoleForRDS"]
      context: { iam:AWSServiceName: rds.amazonaws.com }
      phases: [create]
      source: handlers
      inferred: true
  new-instance:
    - reason: Create the instance
      actions: [rds:CreateDBInstance]
      resources: &instance ["arn:${partition}:rds:${region}:${account}:db:${spec.dbInstanceIdentifier}"]
      phases: [create]
    - reason: Create the instance in its cluster
      if_field: [spec.dbClusterIdentifier]
      actions: [rds:CreateDBInstance]
      resources: &cluster ["arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"]
      phases: [create]
    - reason: Create the instance with its parameter group
      if_field: [spec.dbParameterGroupName, spec.dbParameterGroupRef]
      actions: [rds:CreateDBInstance]
      resources: ["arn:${partition}:rds:${region}:${account}:pg:${spec.dbParameterGroupName}"]
      phases: [create]
    - reason: Create the instance with its option group
      if_field: [spec.optionGroupName]
      actions: [rds:CreateDBInstance]
      resources: ["arn:${partition}:rds:${region}:${account}:og:${spec.optionGroupName}"]
      phases: [create]
    - reason: Create the instance in its subnet group
      if_field: [spec.dbSubnetGroupName, spec.dbSubnetGroupRef]
      actions: [rds:CreateDBInstance]
      resources: ["arn:${partition}:rds:${region}:${account}:subgrp:${spec.dbSubnetGroupName}"]
      phases: [create]
  managed-password:
    - reason: Let RDS keep the master password in Secrets Manager
      actions: [secretsmanager:CreateSecret, secretsmanager:TagResource]
      resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:rds!*"]
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Let RDS look up the default Secrets Manager key, even when you name your own
      actions: [kms:DescribeKey]
      resources: ["arn:${partition}:kms:${region}:${account}:key/${default-secrets-key}"]
      phases: [create, update]
      source: default-key
    - reason: Encrypt the master password with your key
      if_field: [spec.masterUserSecretKMSKeyID, spec.masterUserSecretKMSKeyRef]
      unless_field: ["spec.masterUserSecretKMSKeyID=*alias/*"]
      actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKey]
      resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.masterUserSecretKMSKeyID}"]
      phases: [create, update]
      source: managed-password
      inferred: true
    - reason: Encrypt the master password with your key, named by an alias
      if_field: ["spec.masterUserSecretKMSKeyID=*alias/*"]
      unless_field: ["spec.masterUserSecretKMSKeyID=*alias/aws/*"]
      actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKey]
      resources: &key ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
      phases: [create, update]
      source: managed-password
      inferred: true
  database:
    - use: service-linked-role
    - use: managed-password
      if_field: [spec.manageMasterUserPassword]
      unless_field: [spec.manageMasterUserPassword=false]
    - reason: Encrypt the storage with your key
      if_field: [spec.kmsKeyID, spec.kmsKeyRef]
      unless_field: ["spec.kmsKeyID=*alias/*"]
      actions: [kms:CreateGrant, kms:DescribeKey]
      resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKeyID}"]
      context: { kms:ViaService: "rds.${region}.amazonaws.com" }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Encrypt the storage with your key, named by an alias
      if_field: ["spec.kmsKeyID=*alias/*"]
      unless_field: ["spec.kmsKeyID=*alias/aws/*"]
      actions: [kms:CreateGrant, kms:DescribeKey]
      resources: *key
      context: { kms:ViaService: "rds.${region}.amazonaws.com" }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Encrypt Performance Insights with your key
      if_field: [spec.performanceInsightsKMSKeyID, spec.performanceInsightsKMSKeyRef]
      unless_field: ["spec.performanceInsightsKMSKeyID=*alias/*"]
      actions: [kms:CreateGrant, kms:DescribeKey]
      resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.performanceInsightsKMSKeyID}"]
      context: { kms:ViaService: "rds.${region}.amazonaws.com" }
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Encrypt Performance Insights with your key, named by an alias
      if_field: ["spec.performanceInsightsKMSKeyID=*alias/*"]
      unless_field: ["spec.performanceInsightsKMSKeyID=*alias/aws/*"]
      actions: [kms:CreateGrant, kms:DescribeKey]
      resources: *key
      context: { kms:ViaService: "rds.${region}.amazonaws.com" }
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Give RDS the role for Enhanced Monitoring
      if_field: [spec.monitoringRoleARN, spec.monitoringRoleRef]
      actions: [iam:PassRole]
      resources: ["arn:${partition}:iam::${account}:role/${spec.monitoringRoleARN}"]
      context: { iam:PassedToService: rds.amazonaws.com }
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Give RDS the role that joins the directory
      if_field: [spec.domainIAMRoleName]
      actions: [iam:PassRole]
      resources: ["arn:${partition}:iam::${account}:role/${spec.domainIAMRoleName}"]
      context: { iam:PassedToService: rds.amazonaws.com }
      phases: [create, update]
      source: handlers
      inferred: true

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      rds.services.k8s.aws/DBInstance:
        requests: [{ actions: [rds:CreateDBInstance], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the instance on every reconcile
            actions: [rds:DescribeDBInstances, rds:ListTagsForResource]
            resources: *instance
          - use: new-instance
            unless_field: [spec.dbSnapshotIdentifier, spec.sourceDBInstanceIdentifier]
          - reason: Restore the instance from a snapshot
            if_field: [spec.dbSnapshotIdentifier]
            actions: [rds:RestoreDBInstanceFromDBSnapshot]
            resources:
              - "arn:${partition}:rds:${region}:${account}:db:${spec.dbInstanceIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:snapshot:${spec.dbSnapshotIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:pg:${spec.dbParameterGroupName}"
              - "arn:${partition}:rds:${region}:${account}:og:${spec.optionGroupName}"
              - "arn:${partition}:rds:${region}:${account}:subgrp:${spec.dbSubnetGroupName}"
            phases: [create]
          - reason: Create the instance as a read replica
            if_field: [spec.sourceDBInstanceIdentifier]
            unless_field: [spec.dbSnapshotIdentifier]
            actions: [rds:CreateDBInstanceReadReplica]
            resources:
              - "arn:${partition}:rds:${region}:${account}:db:${spec.dbInstanceIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:db:${spec.sourceDBInstanceIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:pg:${spec.dbParameterGroupName}"
              - "arn:${partition}:rds:${region}:${account}:og:${spec.optionGroupName}"
              - "arn:${partition}:rds:${region}:${account}:subgrp:${spec.dbSubnetGroupName}"
            phases: [create]
          - reason: Tag the new instance; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *instance
            phases: [create]
            source: handlers
            inferred: true
          - use: database
          - reason: Give RDS Custom the role in the instance's profile
            if_field: [spec.customIAMInstanceProfile]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${instance-role}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the instance's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *instance
            phases: [update]
          - reason: Change the instance
            actions: [rds:ModifyDBInstance]
            resources: *instance
            phases: [update]
          - reason: Change the instance's parameter group
            if_field: [spec.dbParameterGroupName, spec.dbParameterGroupRef]
            actions: [rds:ModifyDBInstance]
            resources: ["arn:${partition}:rds:${region}:${account}:pg:${spec.dbParameterGroupName}"]
            phases: [update]
          - reason: Change the instance's option group
            if_field: [spec.optionGroupName]
            actions: [rds:ModifyDBInstance]
            resources: ["arn:${partition}:rds:${region}:${account}:og:${spec.optionGroupName}"]
            phases: [update]
          - reason: Change the instance's subnet group
            if_field: [spec.dbSubnetGroupName, spec.dbSubnetGroupRef]
            actions: [rds:ModifyDBInstance]
            resources: ["arn:${partition}:rds:${region}:${account}:subgrp:${spec.dbSubnetGroupName}"]
            phases: [update]
          - reason: Delete the instance
            actions: [rds:DeleteDBInstance]
            resources: *instance
            phases: [delete]
          - reason: Take a final snapshot
            if_field: [metadata.annotations.rds.services.k8s.aws/skip-final-snapshot=false]
            actions: [rds:CreateDBSnapshot]
            resources:
              - "arn:${partition}:rds:${region}:${account}:db:${spec.dbInstanceIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:snapshot:${metadata.annotations.rds.services.k8s.aws/final-db-snapshot-identifier}"
            phases: [delete]
            source: handlers
            inferred: true

      rds.services.k8s.aws/DBSubnetGroup:
        requests: [{ actions: [rds:CreateDBSubnetGroup], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the subnet group on every reconcile
            actions: [rds:DescribeDBSubnetGroups, rds:ListTagsForResource]
            resources: &subnet-group ["arn:${partition}:rds:${region}:${account}:subgrp:${spec.name}"]
          - reason: Create the subnet group
            actions: [rds:CreateDBSubnetGroup]
            resources: *subnet-group
            phases: [create]
          - reason: Tag the new subnet group; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *subnet-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the subnet group's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *subnet-group
            phases: [update]
          - reason: Change the subnet group
            actions: [rds:ModifyDBSubnetGroup]
            resources: *subnet-group
            phases: [update]
          - reason: Delete the subnet group
            actions: [rds:DeleteDBSubnetGroup]
            resources: *subnet-group
            phases: [delete]
          - use: service-linked-role

      rds.services.k8s.aws/DBParameterGroup:
        requests: [{ actions: [rds:CreateDBParameterGroup], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the parameter group on every reconcile
            actions: [rds:DescribeDBParameterGroups, rds:DescribeDBParameters, rds:ListTagsForResource]
            resources: &parameter-group ["arn:${partition}:rds:${region}:${account}:pg:${spec.name}"]
          - reason: Create the parameter group
            actions: [rds:CreateDBParameterGroup]
            resources: *parameter-group
            phases: [create]
          - reason: Tag the new parameter group; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *parameter-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the parameter group's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *parameter-group
            phases: [update]
          - reason: Delete the parameter group
            actions: [rds:DeleteDBParameterGroup]
            resources: *parameter-group
            phases: [delete]
          - reason: Set its parameters
            if_field: [spec.parameterOverrides]
            actions: [rds:DescribeEngineDefaultParameters, rds:ModifyDBParameterGroup]
            resources: *parameter-group
            phases: [create, update]
          - reason: Reset parameters that the manifest drops
            if_field: [spec.parameterOverrides]
            actions: [rds:ResetDBParameterGroup]
            resources: *parameter-group
            phases: [update]

      rds.services.k8s.aws/DBCluster:
        requests: [{ actions: [rds:CreateDBCluster], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the cluster on every reconcile
            actions: [rds:DescribeDBClusters, rds:ListTagsForResource]
            resources: *cluster
          - reason: Create the cluster
            unless_field: [spec.snapshotIdentifier, spec.sourceDBClusterIdentifier]
            actions: [rds:CreateDBCluster]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster-pg:${spec.dbClusterParameterGroupName}"
              - "arn:${partition}:rds:${region}:${account}:og:${spec.optionGroupName|default*}"
              - "arn:${partition}:rds:${region}:${account}:subgrp:${spec.dbSubnetGroupName}"
            phases: [create]
          - reason: Create the cluster in its global cluster
            if_field: [spec.globalClusterIdentifier]
            unless_field: [spec.snapshotIdentifier, spec.sourceDBClusterIdentifier]
            actions: [rds:CreateDBCluster]
            resources: &global-cluster
              - "arn:${partition}:rds::${account}:global-cluster:${spec.globalClusterIdentifier}"
            phases: [create]
          - reason: Create the cluster as a read replica
            if_field: [spec.replicationSourceIdentifier]
            unless_field: [spec.snapshotIdentifier, spec.sourceDBClusterIdentifier]
            actions: [rds:CreateDBCluster]
            resources: ["arn:${partition}:rds:${region}:${account}:cluster:${spec.replicationSourceIdentifier}"]
            phases: [create]
            inferred: true
          - reason: Restore the cluster from a snapshot
            if_field: [spec.snapshotIdentifier]
            actions: [rds:RestoreDBClusterFromSnapshot]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster-snapshot:${spec.snapshotIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster-pg:${spec.dbClusterParameterGroupName}"
              - "arn:${partition}:rds:${region}:${account}:og:${spec.optionGroupName}"
              - "arn:${partition}:rds:${region}:${account}:subgrp:${spec.dbSubnetGroupName}"
            phases: [create]
          - reason: Restore the cluster from another, at a point in time
            if_field: [spec.sourceDBClusterIdentifier]
            unless_field: [spec.snapshotIdentifier]
            actions: [rds:RestoreDBClusterToPointInTime]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.sourceDBClusterIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster-pg:${spec.dbClusterParameterGroupName}"
              - "arn:${partition}:rds:${region}:${account}:og:${spec.optionGroupName}"
              - "arn:${partition}:rds:${region}:${account}:subgrp:${spec.dbSubnetGroupName}"
            phases: [create]
          - reason: Tag the new cluster; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *cluster
            phases: [create]
            source: handlers
            inferred: true
          - use: database
          - reason: Keep the cluster's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *cluster
            phases: [update]
          - reason: Change the cluster
            actions: [rds:ModifyDBCluster]
            resources: *cluster
            phases: [update]
          - reason: Change the cluster's parameter group
            if_field: [spec.dbClusterParameterGroupName, spec.dbClusterParameterGroupRef]
            actions: [rds:ModifyDBCluster]
            resources: ["arn:${partition}:rds:${region}:${account}:cluster-pg:${spec.dbClusterParameterGroupName}"]
            phases: [update]
          - reason: Change the cluster's option group
            if_field: [spec.optionGroupName]
            actions: [rds:ModifyDBCluster]
            resources: ["arn:${partition}:rds:${region}:${account}:og:${spec.optionGroupName}"]
            phases: [update]
          - reason: Delete the cluster
            actions: [rds:DeleteDBCluster]
            resources: *cluster
            phases: [delete]
          - reason: Take a final snapshot
            if_field: [metadata.annotations.rds.services.k8s.aws/skip-final-snapshot=false]
            actions: [rds:CreateDBClusterSnapshot, rds:DeleteDBCluster]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster-snapshot:${metadata.annotations.rds.services.k8s.aws/final-db-snapshot-identifier}"
            phases: [delete]
            source: handlers
            inferred: true

      rds.services.k8s.aws/DBClusterEndpoint:
        requests: [{ actions: [rds:CreateDBClusterEndpoint], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the endpoint on every reconcile
            actions: [rds:DescribeDBClusterEndpoints, rds:ListTagsForResource]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-endpoint:${spec.dbClusterEndpointIdentifier}"
          - reason: Create the endpoint
            actions: [rds:CreateDBClusterEndpoint]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-endpoint:${spec.dbClusterEndpointIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"
            phases: [create]
          - reason: Tag the new endpoint; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-endpoint:${spec.dbClusterEndpointIdentifier}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the endpoint's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-endpoint:${spec.dbClusterEndpointIdentifier}"
            phases: [update]
          - reason: Change the endpoint
            actions: [rds:ModifyDBClusterEndpoint]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-endpoint:${spec.dbClusterEndpointIdentifier}"
            phases: [update]
          - reason: Delete the endpoint
            actions: [rds:DeleteDBClusterEndpoint]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-endpoint:${spec.dbClusterEndpointIdentifier}"
            phases: [delete]

      rds.services.k8s.aws/DBClusterParameterGroup:
        requests: [{ actions: [rds:CreateDBClusterParameterGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the parameter group on every reconcile
            actions: [rds:DescribeDBClusterParameterGroups, rds:DescribeDBClusterParameters, rds:ListTagsForResource]
            resources: &cluster-parameter-group ["arn:${partition}:rds:${region}:${account}:cluster-pg:${spec.name}"]
          - reason: Create the parameter group
            actions: [rds:CreateDBClusterParameterGroup]
            resources: *cluster-parameter-group
            phases: [create]
          - reason: Tag the new parameter group; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *cluster-parameter-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the parameter group's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *cluster-parameter-group
            phases: [update]
          - reason: Delete the parameter group
            actions: [rds:DeleteDBClusterParameterGroup]
            resources: *cluster-parameter-group
            phases: [delete]
          - reason: Set its parameters
            if_field: [spec.parameterOverrides, spec.parameters]
            actions:
              - rds:DescribeEngineDefaultClusterParameters
              - rds:DescribeEngineDefaultParameters
              - rds:ModifyDBClusterParameterGroup
            resources: *cluster-parameter-group
            phases: [create, update]
          - reason: Reset parameters that the manifest drops
            if_field: [spec.parameterOverrides, spec.parameters]
            actions: [rds:ResetDBClusterParameterGroup]
            resources: *cluster-parameter-group
            phases: [update]

      rds.services.k8s.aws/DBClusterSnapshot:
        requests: [{ actions: [rds:CreateDBClusterSnapshot], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the snapshot on every reconcile
            actions: [rds:DescribeDBClusterSnapshots, rds:ListTagsForResource]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-snapshot:${spec.dbClusterSnapshotIdentifier}"
          - reason: Create the snapshot
            actions: [rds:CreateDBClusterSnapshot]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-snapshot:${spec.dbClusterSnapshotIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"
            phases: [create]
          - reason: Tag the new snapshot; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-snapshot:${spec.dbClusterSnapshotIdentifier}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the snapshot's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-snapshot:${spec.dbClusterSnapshotIdentifier}"
            phases: [update]
          - reason: Delete the snapshot
            actions: [rds:DeleteDBClusterSnapshot]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster-snapshot:${spec.dbClusterSnapshotIdentifier}"
            phases: [delete]

      rds.services.k8s.aws/DBSnapshot:
        requests: [{ actions: [rds:CreateDBSnapshot], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the snapshot on every reconcile
            actions: [rds:DescribeDBSnapshots, rds:ListTagsForResource]
            resources: &snapshot ["arn:${partition}:rds:${region}:${account}:snapshot:${spec.dbSnapshotIdentifier}"]
          - reason: Create the snapshot
            actions: [rds:CreateDBSnapshot]
            resources:
              - "arn:${partition}:rds:${region}:${account}:snapshot:${spec.dbSnapshotIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:db:${spec.dbInstanceIdentifier}"
            phases: [create]
          - reason: Tag the new snapshot; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *snapshot
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the snapshot's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *snapshot
            phases: [update]
          - reason: Change the snapshot
            actions: [rds:ModifyDBSnapshot]
            resources: *snapshot
            phases: [update]
          - reason: Delete the snapshot
            actions: [rds:DeleteDBSnapshot]
            resources: *snapshot
            phases: [delete]

      rds.services.k8s.aws/DBProxy:
        requests: [{ actions: [rds:CreateDBProxy], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the proxy on every reconcile
            actions: [rds:DescribeDBProxies]
            resources: &db-proxy ["arn:${partition}:rds:${region}:${account}:db-proxy:*"]
          - reason: Create the proxy
            actions: [rds:CreateDBProxy]
            phases: [create]
          - reason: Tag the new proxy; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *db-proxy
            phases: [create]
            source: handlers
            inferred: true
          - reason: Give RDS the role that reads the proxy's secrets
            if_field: [spec.roleARN, spec.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            context: { iam:PassedToService: rds.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Change the proxy
            actions: [rds:ModifyDBProxy]
            resources: *db-proxy
            phases: [update]
          - reason: Delete the proxy
            actions: [rds:DeleteDBProxy]
            resources: *db-proxy
            phases: [delete]

      rds.services.k8s.aws/GlobalCluster:
        requests: [{ actions: [rds:CreateGlobalCluster], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the global cluster on every reconcile
            actions: [rds:DescribeGlobalClusters]
            resources: *global-cluster
          - reason: Create the global cluster
            actions: [rds:CreateGlobalCluster]
            resources: *global-cluster
            phases: [create]
          - reason: Tag the new global cluster; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *global-cluster
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the global cluster's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *global-cluster
            phases: [update]
          - reason: Change the global cluster
            actions: [rds:ModifyGlobalCluster]
            resources: *global-cluster
            phases: [update]
          - reason: Delete the global cluster
            actions: [rds:DeleteGlobalCluster]
            resources: *global-cluster
            phases: [delete]
          - reason: Create the global cluster from an existing cluster
            if_field: [spec.sourceDBClusterIdentifier]
            actions: [rds:CreateGlobalCluster]
            resources: ["arn:${partition}:rds:${region}:${account}:cluster:${spec.sourceDBClusterIdentifier}"]
            phases: [create]
