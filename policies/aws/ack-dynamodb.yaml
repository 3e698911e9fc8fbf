schema: iamready.workload/v1
name: ack-dynamodb
cloud: aws
about: The ACK controller for DynamoDB
sources:
  controller: https://github.com/aws-controllers-k8s/dynamodb-controller/tree/8f8c351cbd2b81083f062da34dd16f7e867c95e8/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used global tables yet and lacks the service-linked role
    default: true
documents:
  chart/dynamodb-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-dynamodb-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - the KMS keys of a table's replicas
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=dynamodb-chart

sets:
  replicas:
    - reason: Add and remove replicas
      actions: [dynamodb:UpdateTable]
      resources: &table ["arn:${partition}:dynamodb:${region}:${account}:table/${spec.tableName}"]
      phases: [create, update, delete]
    - reason: Create and fill each replica
      actions:
        - dynamodb:BatchWriteItem
        - dynamodb:CreateTable
        - dynamodb:CreateTableReplica
        - dynamodb:DeleteItem
        - dynamodb:GetItem
        - dynamodb:PutItem
        - dynamodb:Query
        - dynamodb:Scan
        - dynamodb:UpdateItem
      resources: ["arn:${partition}:dynamodb:${spec.tableReplicas.regionName}:${account}:table/${spec.tableName}"]
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Create the service-linked role, the first time this account uses global tables
      when: [first-use]
      actions: [iam:CreateServiceLinkedRole]
      resources:
        - "arn:${partition}:iam::${account}:role/aws-service-role/replication.dynamodb.amazonaws.com/AWSServiceRoleForDynamoDBReplication"
      context: { iam:AWSServiceName: replication.dynamodb.amazonaws.com }
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Delete each replica
      actions: [dynamodb:DeleteTable, dynamodb:DeleteTableReplica]
      resources: ["arn:${partition}:dynamodb:${spec.tableReplicas.regionName}:${account}:table/${spec.tableName}"]
      phases: [update, delete]
      source: handlers
      inferred: true

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      dynamodb.services.k8s.aws/Table:
        requests: [{ actions: [dynamodb:CreateTable], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the table on every reconcile
            actions:
              - dynamodb:DescribeContinuousBackups
              - dynamodb:DescribeContributorInsights
              - dynamodb:DescribeTable
              - dynamodb:DescribeTimeToLive
              - dynamodb:GetResourcePolicy
              - dynamodb:ListTagsOfResource
            resources: *table
          - reason: Create the table
            actions: [dynamodb:CreateTable]
            resources: *table
            phases: [create]
          - reason: Tag the new table; the controller always adds tags of its own
            actions: [dynamodb:TagResource]
            resources: *table
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the table with your key
            if_field: [spec.sseSpecification.kmsMasterKeyID, spec.sseSpecification.kmsMasterKeyRef]
            unless_field: ["spec.sseSpecification.kmsMasterKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.sseSpecification.kmsMasterKeyID}"]
            context: { kms:ViaService: "dynamodb.${region}.amazonaws.com" }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the table with your key, named by an alias
            if_field: ["spec.sseSpecification.kmsMasterKeyID=*alias/*"]
            unless_field: ["spec.sseSpecification.kmsMasterKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            context: { kms:ViaService: "dynamodb.${region}.amazonaws.com" }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Set point-in-time recovery
            if_field: [spec.continuousBackups]
            actions: [dynamodb:UpdateContinuousBackups]
            resources: *table
            phases: [create, update]
          - reason: Set Contributor Insights
            if_field: [spec.contributorInsights]
            actions: [dynamodb:UpdateContributorInsights]
            resources: *table
            phases: [create, update]
          - reason: Set when items expire
            if_field: [spec.timeToLive]
            actions: [dynamodb:UpdateTimeToLive]
            resources: *table
            phases: [create, update]
          - reason: Set the table's policy
            if_field: [spec.resourcePolicy]
            actions: [dynamodb:PutResourcePolicy]
            resources: *table
            phases: [create, update]
          - reason: Remove the table's policy when the manifest drops it
            if_field: [spec.resourcePolicy]
            actions: [dynamodb:DeleteResourcePolicy]
            resources: *table
            phases: [update]
          - use: replicas
            if_field: [spec.tableReplicas]
          - reason: Keep the table's tags up to date
            actions: [dynamodb:TagResource, dynamodb:UntagResource]
            resources: *table
            phases: [update]
          - reason: Change the table's capacity, indexes or other settings
            actions: [dynamodb:UpdateTable]
            resources: *table
            phases: [update]
          - reason: Delete the table
            actions: [dynamodb:DeleteTable]
            resources: *table
            phases: [delete]

      dynamodb.services.k8s.aws/Backup:
        fields_unseen: true
        needs:
          - reason: Read the backup on every reconcile
            actions: [dynamodb:DescribeBackup]
            resources: ["arn:${partition}:dynamodb:${region}:${account}:table/${spec.tableName}/backup/*"]
          - reason: Back up the table
            actions: [dynamodb:CreateBackup]
            resources: *table
            phases: [create]
          - reason: Delete the backup
            actions: [dynamodb:DeleteBackup]
            resources: ["arn:${partition}:dynamodb:${region}:${account}:table/${spec.tableName}/backup/*"]
            phases: [delete]

      dynamodb.services.k8s.aws/GlobalTable:
        fields_unseen: true
        needs:
          - reason: Read the global table on every reconcile
            actions: [dynamodb:DescribeGlobalTable]
            resources: ["arn:${partition}:dynamodb::${account}:global-table/${spec.globalTableName}"]
          - reason: Create the global table
            actions: [dynamodb:CreateGlobalTable]
            resources:
              - "arn:${partition}:dynamodb::${account}:global-table/${spec.globalTableName}"
              - "arn:${partition}:dynamodb:${spec.replicationGroup.regionName|${region}}:${account}:table/${spec.globalTableName}"
            phases: [create]
          - reason: Create the service-linked role, the first time this account uses global tables
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/replication.dynamodb.amazonaws.com/AWSServiceRoleForDynamoDBReplication"
            context: { iam:AWSServiceName: replication.dynamodb.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Add and remove the global table's regions
            actions: [dynamodb:UpdateGlobalTable]
            resources:
              - "arn:${partition}:dynamodb::${account}:global-table/${spec.globalTableName}"
              - "arn:${partition}:dynamodb:${spec.replicationGroup.regionName|${region}}:${account}:table/${spec.globalTableName}"
            phases: [update, delete]
