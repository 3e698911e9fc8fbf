# DocumentDB is authorized with RDS's actions and ARNs.
schema: iamready.workload/v1
name: ack-documentdb
cloud: aws
about: The ACK controller for DocumentDB
sources:
  controller: https://github.com/aws-controllers-k8s/documentdb-controller/tree/9d48333e5f36d778088b8504c201243bc4f736e3/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  managed-policy: https://pypi.org/project/moto/5.2.7/
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
  default-secrets-key:
    about: The id of the KMS key behind alias/aws/secretsmanager
features:
  first-use:
    about: The account has not used RDS or DocumentDB yet and lacks the service-linked role
    default: true
documents:
  chart/documentdb-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-documentdb-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=documentdb-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      documentdb.services.k8s.aws/DBCluster:
        requests: [{ actions: [rds:CreateDBCluster], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the cluster on every reconcile
            actions: [rds:DescribeDBClusters, rds:ListTagsForResource]
            resources: &db-cluster ["arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"]
          - reason: Create the cluster
            unless_field: [spec.snapshotIdentifier]
            actions: [rds:CreateDBCluster]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster-pg:${spec.dbClusterParameterGroupName|default*}"
              - "arn:${partition}:rds:${region}:${account}:og:default*"
              - "arn:${partition}:rds:${region}:${account}:subgrp:${spec.dbSubnetGroupName}"
            phases: [create]
          - reason: Create the cluster in its global cluster
            if_field: [spec.globalClusterIdentifier]
            unless_field: [spec.snapshotIdentifier]
            actions: [rds:CreateDBCluster]
            resources: ["arn:${partition}:rds::${account}:global-cluster:${spec.globalClusterIdentifier}"]
            phases: [create]
          - reason: Restore the cluster from a snapshot
            if_field: [spec.snapshotIdentifier]
            actions: [rds:RestoreDBClusterFromSnapshot]
            resources:
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster-snapshot:${spec.snapshotIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster-pg:${spec.dbClusterParameterGroupName|default*}"
              - "arn:${partition}:rds:${region}:${account}:og:default*"
              - "arn:${partition}:rds:${region}:${account}:subgrp:${spec.dbSubnetGroupName}"
            phases: [create]
          - reason: Tag the new cluster; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *db-cluster
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the cluster's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *db-cluster
            phases: [update]
          - reason: Change the cluster
            actions: [rds:ModifyDBCluster]
            resources: *db-cluster
            phases: [update]
          - reason: Delete the cluster
            actions: [rds:DeleteDBCluster]
            resources: *db-cluster
            phases: [delete]
          - reason: Change the cluster's parameter group
            if_field: [spec.dbClusterParameterGroupName]
            actions: [rds:ModifyDBCluster]
            resources: ["arn:${partition}:rds:${region}:${account}:cluster-pg:${spec.dbClusterParameterGroupName}"]
            phases: [update]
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
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            context: { kms:ViaService: "rds.${region}.amazonaws.com" }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let DocumentDB keep the master password in Secrets Manager
            if_field: [spec.manageMasterUserPassword=true]
            actions: [secretsmanager:CreateSecret, secretsmanager:TagResource]
            resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:rds!*"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let DocumentDB look up the default Secrets Manager key
            if_field: [spec.manageMasterUserPassword=true]
            actions: [kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${default-secrets-key}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the master password with your key
            if_field: [spec.masterUserSecretKMSKeyID, spec.masterUserSecretKMSKeyRef]
            unless_field: ["spec.masterUserSecretKMSKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.masterUserSecretKMSKeyID}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the master password with your key, named by an alias
            if_field: ["spec.masterUserSecretKMSKeyID=*alias/*"]
            unless_field: ["spec.masterUserSecretKMSKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses RDS or DocumentDB
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/rds.amazonaws.com/AWSServiceRoleForRDS"]
            context: { iam:AWSServiceName: rds.amazonaws.com }
            phases: [create]
            source: managed-policy
            inferred: true

      documentdb.services.k8s.aws/DBInstance:
        requests: [{ actions: [rds:CreateDBInstance], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the instance on every reconcile
            actions: [rds:DescribeDBInstances, rds:ListTagsForResource]
            resources: &db-instance ["arn:${partition}:rds:${region}:${account}:db:${spec.dbInstanceIdentifier}"]
          - reason: Create the instance
            actions: [rds:CreateDBInstance]
            resources:
              - "arn:${partition}:rds:${region}:${account}:db:${spec.dbInstanceIdentifier}"
              - "arn:${partition}:rds:${region}:${account}:cluster:${spec.dbClusterIdentifier}"
            phases: [create]
          - reason: Tag the new instance; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *db-instance
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the instance's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *db-instance
            phases: [update]
          - reason: Change the instance
            actions: [rds:ModifyDBInstance]
            resources: *db-instance
            phases: [update]
          - reason: Delete the instance
            actions: [rds:DeleteDBInstance]
            resources: *db-instance
            phases: [delete]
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
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            context: { kms:ViaService: "rds.${region}.amazonaws.com" }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses RDS or DocumentDB
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/rds.amazonaws.com/AWSServiceRoleForRDS"]
            context: { iam:AWSServiceName: rds.amazonaws.com }
            phases: [create]
            source: managed-policy
            inferred: true

      documentdb.services.k8s.aws/DBSubnetGroup:
        requests: [{ actions: [rds:CreateDBSubnetGroup], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the subnet group on every reconcile
            actions: [rds:DescribeDBSubnetGroups, rds:ListTagsForResource]
            resources: &db-subnet-group ["arn:${partition}:rds:${region}:${account}:subgrp:${spec.name}"]
          - reason: Create the subnet group
            actions: [rds:CreateDBSubnetGroup]
            resources: *db-subnet-group
            phases: [create]
          - reason: Tag the new subnet group; the controller always adds tags of its own
            actions: [rds:AddTagsToResource]
            resources: *db-subnet-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the subnet group's tags up to date
            actions: [rds:AddTagsToResource, rds:RemoveTagsFromResource]
            resources: *db-subnet-group
            phases: [update]
          - reason: Change the subnet group
            actions: [rds:ModifyDBSubnetGroup]
            resources: *db-subnet-group
            phases: [update]
          - reason: Delete the subnet group
            actions: [rds:DeleteDBSubnetGroup]
            resources: *db-subnet-group
            phases: [delete]
          - reason: Create the service-linked role, the first time this account uses RDS or DocumentDB
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/rds.amazonaws.com/AWSServiceRoleForRDS"]
            context: { iam:AWSServiceName: rds.amazonaws.com }
            phases: [create]
            source: managed-policy
            inferred: true
