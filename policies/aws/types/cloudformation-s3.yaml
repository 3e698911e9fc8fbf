schema: iamready.needs/v1
name: cloudformation-s3
cloud: aws
about: What CloudFormation's S3 resources need, beyond the generated table
sources:
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  api: https://pypi.org/project/botocore/1.45.9/
source: handlers

types:
  "AWS::S3::Bucket":
    name_from: BucketName
    resources: ["arn:${partition}:s3:::${self.name}"]
    needs:
      - reason: Tag the new bucket; CloudFormation adds tags of its own
        actions: [s3:PutBucketTagging, s3:TagResource]
        phases: [create]
        possible: true
        inferred: true
      - reason: Speed up transfers
        if_field: [values.AccelerateConfiguration]
        actions: [s3:PutAccelerateConfiguration]
        phases: [create]
        inferred: true
      - reason: Analyze storage classes
        if_field: [values.AnalyticsConfigurations]
        actions: [s3:PutAnalyticsConfiguration]
        phases: [create]
        inferred: true
      - reason: Control access by tags
        if_field: [values.AbacStatus]
        actions: [s3:PutBucketAbac]
        phases: [create]
        inferred: true
      - reason: Allow requests from other origins
        if_field: [values.CorsConfiguration]
        actions: [s3:PutBucketCORS]
        phases: [create]
        inferred: true
      - reason: Log requests
        if_field: [values.LoggingConfiguration]
        actions: [s3:PutBucketLogging]
        phases: [create]
        inferred: true
      - reason: Announce the bucket's events
        if_field: [values.NotificationConfiguration]
        actions: [s3:PutBucketNotification]
        phases: [create]
        inferred: true
      - reason: Turn on Object Lock
        if_field: [values.ObjectLockEnabled=true, values.ObjectLockConfiguration]
        actions: [s3:PutBucketObjectLockConfiguration]
        phases: [create]
        inferred: true
      - reason: Say who owns new objects
        if_field: [values.OwnershipControls]
        actions: [s3:PutBucketOwnershipControls]
        phases: [create]
        inferred: true
      - reason: Block public access
        if_field: [values.PublicAccessBlockConfiguration]
        actions: [s3:PutBucketPublicAccessBlock]
        phases: [create]
        inferred: true
      - reason: Keep versions
        if_field: [values.VersioningConfiguration, values.ObjectLockEnabled=true]
        actions: [s3:PutBucketVersioning]
        phases: [create]
        inferred: true
      - reason: Serve the bucket as a website
        if_field: [values.WebsiteConfiguration]
        actions: [s3:PutBucketWebsite]
        phases: [create]
        inferred: true
      - reason: Set the bucket's encryption
        if_field: [values.BucketEncryption]
        actions: [s3:PutEncryptionConfiguration]
        phases: [create]
        inferred: true
      - reason: Archive objects that are not used
        if_field: [values.IntelligentTieringConfigurations]
        actions: [s3:PutIntelligentTieringConfiguration]
        phases: [create]
        inferred: true
      - reason: Take inventories
        if_field: [values.InventoryConfigurations]
        actions: [s3:PutInventoryConfiguration]
        phases: [create]
        inferred: true
      - reason: Expire or move old objects
        if_field: [values.LifecycleConfiguration]
        actions: [s3:PutLifecycleConfiguration]
        phases: [create]
        inferred: true
      - reason: Measure requests
        if_field: [values.MetricsConfigurations]
        actions: [s3:PutMetricsConfiguration]
        phases: [create]
        inferred: true
      - reason: Replicate objects
        if_field: [values.ReplicationConfiguration]
        actions: [s3:PutReplicationConfiguration]
        phases: [create]
        inferred: true
      - reason: Set the bucket's ACL
        if_field: [values.AccessControl]
        unless_field: [values.AccessControl=Private]
        actions: [s3:PutBucketAcl]
        phases: [create]
        possible: true
        source: api
      - reason: Set the ACL of objects
        if_field: [values.AccessControl]
        actions: [s3:PutObjectAcl]
        resources: ["arn:${partition}:s3:::${self.name}/*"]
        phases: [create]
        possible: true
        inferred: true
      - reason: Give S3 the role that replicates objects
        if_field: [values.ReplicationConfiguration.Role]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.ReplicationConfiguration.Role}"]
        context: { iam:PassedToService: s3.amazonaws.com }
        phases: [create, update]
        inferred: true
      - reason: Keep the bucket's metadata in tables
        if_field: [values.MetadataConfiguration, values.MetadataTableConfiguration]
        actions: [s3:CreateBucketMetadataTableConfiguration, s3:GetBucketMetadataTableConfiguration]
        phases: [create]
        possible: true
        inferred: true
      - reason: Create those tables
        if_field: [values.MetadataConfiguration, values.MetadataTableConfiguration]
        actions:
          - s3tables:CreateNamespace
          - s3tables:CreateTable
          - s3tables:CreateTableBucket
          - s3tables:GetTable
          - s3tables:GetTableMetadataLocation
          - s3tables:PutTableBucketPolicy
          - s3tables:PutTableEncryption
          - s3tables:PutTablePolicy
          - s3tables:UpdateTableMetadataLocation
        resources:
          - "arn:${partition}:s3tables:${region}:${account}:bucket/*"
          - "arn:${partition}:s3tables:${region}:${account}:bucket/*/table/*"
        phases: [create, update]
        possible: true
        inferred: true
      # A new bucket is empty, so this is not worth a grant on every bucket where the name is not known.
      - reason: Delete objects of the bucket, as its handler declares
        if_field: [values.BucketName]
        unless_field: [values.BucketName=$*]
        actions: [s3:DeleteObject]
        resources: ["arn:${partition}:s3:::${self.name}/*"]
        phases: [create, update]
        possible: true
        inferred: true

  "AWS::S3::BucketPolicy":
    borrowed: true
    resources: ["arn:${partition}:s3:::${values.Bucket}"]
