schema: iamready.workload/v1
name: ack-s3tables
cloud: aws
about: The ACK controller for S3 Tables
sources:
  controller: https://github.com/aws-controllers-k8s/s3tables-controller/tree/adad1e322202e2f46ebfac4101bb775316041890/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  api: https://github.com/boto/botocore
source: controller
documents:
  chart/s3tables-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-s3tables-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - the rights on a table's KMS key, for the controller and for S3 Tables' maintenance
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=s3tables-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      s3tables.services.k8s.aws/TableBucket:
        requests: [{ actions: [s3tables:CreateTableBucket], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the table bucket on every reconcile
            actions:
              - s3tables:GetTableBucket
              - s3tables:GetTableBucketEncryption
              - s3tables:GetTableBucketMaintenanceConfiguration
              - s3tables:GetTableBucketPolicy
              - s3tables:GetTableBucketStorageClass
              - s3tables:ListTagsForResource
            resources: &bucket ["arn:${partition}:s3tables:${region}:${account}:bucket/${spec.name}"]
          - reason: Create the table bucket
            actions: [s3tables:CreateTableBucket]
            resources: *bucket
            phases: [create]
          - reason: Tag the new table bucket; the controller always adds tags of its own
            actions: [s3tables:TagResource]
            resources: *bucket
            phases: [create]
            source: api
          - reason: Keep the table bucket's tags up to date
            actions: [s3tables:TagResource, s3tables:UntagResource]
            resources: *bucket
            phases: [update]
          - reason: Delete the table bucket
            actions: [s3tables:DeleteTableBucket]
            resources: *bucket
            phases: [delete]
          - reason: Set the bucket's encryption
            if_field: [spec.encryptionConfiguration]
            actions: [s3tables:PutTableBucketEncryption]
            resources: *bucket
            phases: [create, update]
            source: api
          - reason: Let S3 Tables check your key
            if_field: [spec.encryptionConfiguration.kmsKeyARN, spec.encryptionConfiguration.kmsKeyRef]
            actions: [kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionConfiguration.kmsKeyARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Set the bucket's storage class
            if_field: [spec.storageClassConfiguration]
            actions: [s3tables:PutTableBucketStorageClass]
            resources: *bucket
            phases: [create, update]
            source: api
          - reason: Set the bucket's maintenance
            if_field: [spec.maintenanceConfiguration]
            actions: [s3tables:PutTableBucketMaintenanceConfiguration]
            resources: *bucket
            phases: [create, update]
          - reason: Set the bucket's policy
            if_field: [spec.policy]
            actions: [s3tables:PutTableBucketPolicy]
            resources: *bucket
            phases: [create, update]
          - reason: Remove the policy once the manifest drops it
            if_field: [spec.policy]
            actions: [s3tables:DeleteTableBucketPolicy]
            resources: *bucket
            phases: [update]

      s3tables.services.k8s.aws/Namespace:
        fields_unseen: true
        needs:
          - reason: Read the namespace on every reconcile
            actions: [s3tables:GetNamespace]
            resources: &parent-bucket ["arn:${partition}:s3tables:${region}:${account}:bucket/${spec.tableBucketARN}"]
          - reason: Create the namespace
            actions: [s3tables:CreateNamespace]
            resources: *parent-bucket
            phases: [create]
          - reason: Delete the namespace
            actions: [s3tables:DeleteNamespace]
            resources: *parent-bucket
            phases: [delete]

      s3tables.services.k8s.aws/Table:
        requests: [{ actions: [s3tables:CreateTable], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the table on every reconcile
            actions: [s3tables:GetTable, s3tables:ListTagsForResource]
            resources: &table
              - "arn:${partition}:s3tables:${region}:${account}:bucket/${spec.tableBucketARN}/table/*"
          - reason: Create the table
            actions: [s3tables:CreateTable]
            resources: *parent-bucket
            phases: [create]
          - reason: Tag the new table; the controller always adds tags of its own
            actions: [s3tables:TagResource]
            resources: *table
            phases: [create]
            source: api
          - reason: Keep the table's tags up to date
            actions: [s3tables:TagResource, s3tables:UntagResource]
            resources: *table
            phases: [update]
          - reason: Delete the table
            actions: [s3tables:DeleteTable]
            resources: *table
            phases: [delete]
          - reason: Rename the table
            actions: [s3tables:RenameTable]
            resources: *table
            phases: [update]
          - reason: Write the new table's schema
            if_field: [spec.metadata]
            actions: [s3tables:PutTableData]
            resources: *table
            phases: [create]
            source: api
          - reason: Set the new table's encryption
            if_field: [spec.encryptionConfiguration]
            actions: [s3tables:PutTableEncryption]
            resources: *table
            phases: [create]
            source: api
          - reason: Set the new table's storage class
            if_field: [spec.storageClassConfiguration]
            actions: [s3tables:PutTableStorageClass]
            resources: *table
            phases: [create]
            source: api
          - reason: Point the table at its metadata
            if_field: [spec.metadataLocation]
            actions: [s3tables:UpdateTableMetadataLocation]
            resources: *table
            phases: [create, update]
