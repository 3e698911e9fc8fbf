# Up to v1.10.0 the controller tags a bucket after creating it; later builds send the tags with CreateBucket. Nearly
# every other field is applied by an update straight after the create.
schema: iamready.workload/v1
name: ack-s3
cloud: aws
about: The ACK controller for S3
versions: [v1.10.0, latest]
sources:
  controller: https://github.com/aws-controllers-k8s/s3-controller/tree/1051f76f2b6db0a948e485014e88470ee51a2fa0/pkg/resource
  api: https://github.com/boto/botocore
source: controller
documents:
  chart/s3-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-s3-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=s3-chart

sets:
  general-purpose:
    - reason: Look for the bucket on every reconcile
      actions: [s3:ListAllMyBuckets]
    - reason: Read the bucket's settings on every reconcile, whatever the manifest sets
      actions:
        - s3:GetAccelerateConfiguration
        - s3:GetAnalyticsConfiguration
        - s3:GetBucketAbac
        - s3:GetBucketAcl
        - s3:GetBucketCORS
        - s3:GetBucketLogging
        - s3:GetBucketNotification
        - s3:GetBucketObjectLockConfiguration
        - s3:GetBucketOwnershipControls
        - s3:GetBucketPolicy
        - s3:GetBucketPublicAccessBlock
        - s3:GetBucketRequestPayment
        - s3:GetBucketTagging
        - s3:GetBucketVersioning
        - s3:GetBucketWebsite
        - s3:GetEncryptionConfiguration
        - s3:GetIntelligentTieringConfiguration
        - s3:GetInventoryConfiguration
        - s3:GetLifecycleConfiguration
        - s3:GetMetricsConfiguration
        - s3:GetReplicationConfiguration
      resources: &bucket ["arn:${partition}:s3:::${spec.name}"]
    - reason: Create the bucket, without tags
      until: v1.10.0
      actions: [s3:CreateBucket]
      resources: *bucket
      context: { aws:TagKeys: null }
      phases: [create]
    - reason: Create the bucket
      since: latest
      actions: [s3:CreateBucket]
      resources: *bucket
      phases: [create]
    # No TagResource call is made: S3 asks for it because CreateBucket carries tags.
    - reason: Tag the new bucket; the controller always adds tags of its own
      since: latest
      actions: [s3:TagResource]
      resources: *bucket
      phases: [create]
    - reason: Keep the bucket's tags up to date
      actions: [s3:PutBucketTagging]
      resources: *bucket
      phases: [create, update]
    - reason: Turn attribute-based access control on or off
      if_field: [spec.abac]
      actions: [s3:PutBucketAbac]
      resources: *bucket
      phases: [create, update]
    - reason: Set transfer acceleration
      if_field: [spec.accelerate]
      actions: [s3:PutAccelerateConfiguration]
      resources: *bucket
      phases: [create, update]
    - reason: Set the bucket's ACL
      if_field:
        - spec.acl
        - spec.grantFullControl
        - spec.grantRead
        - spec.grantReadACP
        - spec.grantWrite
        - spec.grantWriteACP
      actions: [s3:PutBucketAcl]
      resources: *bucket
      phases: [create, update]
    - reason: Set storage class analysis
      if_field: [spec.analytics]
      actions: [s3:PutAnalyticsConfiguration]
      resources: *bucket
      phases: [create, update]
    - reason: Set the CORS rules
      if_field: [spec.cors]
      actions: [s3:PutBucketCORS]
      resources: *bucket
      phases: [create, update]
    - reason: Set default encryption
      if_field: [spec.encryption]
      actions: [s3:PutEncryptionConfiguration]
      resources: *bucket
      phases: [create, update]
    - reason: Set Intelligent-Tiering
      if_field: [spec.intelligentTiering]
      actions: [s3:PutIntelligentTieringConfiguration]
      resources: *bucket
      phases: [create, update]
    - reason: Set inventory reports
      if_field: [spec.inventory]
      actions: [s3:PutInventoryConfiguration]
      resources: *bucket
      phases: [create, update]
    - reason: Set the lifecycle rules
      if_field: [spec.lifecycle]
      actions: [s3:PutLifecycleConfiguration]
      resources: *bucket
      phases: [create, update]
    - reason: Set access logging
      if_field: [spec.logging]
      actions: [s3:PutBucketLogging]
      resources: *bucket
      phases: [create, update]
    - reason: Set request metrics
      if_field: [spec.metrics]
      actions: [s3:PutMetricsConfiguration]
      resources: *bucket
      phases: [create, update]
    - reason: Set event notifications
      if_field: [spec.notification]
      actions: [s3:PutBucketNotification]
      resources: *bucket
      phases: [create, update]
    - reason: Set Object Lock
      if_field: [spec.objectLockConfiguration]
      actions: [s3:PutBucketObjectLockConfiguration]
      resources: *bucket
      phases: [create, update]
    - reason: Turn on Object Lock, which also turns on versioning
      if_field: [spec.objectLockEnabledForBucket]
      unless_field: [spec.objectLockEnabledForBucket=false]
      actions: [s3:PutBucketObjectLockConfiguration, s3:PutBucketVersioning]
      resources: *bucket
      phases: [create, update]
      source: api
    - reason: Set who owns new objects
      if_field: [spec.objectOwnership, spec.ownershipControls]
      actions: [s3:PutBucketOwnershipControls]
      resources: *bucket
      phases: [create, update]
    - reason: Set the bucket policy
      if_field: [spec.policy]
      actions: [s3:PutBucketPolicy]
      resources: *bucket
      phases: [create, update]
    - reason: Remove the bucket policy when the manifest drops it
      if_field: [spec.policy]
      actions: [s3:DeleteBucketPolicy]
      resources: *bucket
      phases: [update]
    - reason: Block or allow public access
      if_field: [spec.publicAccessBlock]
      actions: [s3:PutBucketPublicAccessBlock]
      resources: *bucket
      phases: [create, update]
    - reason: Set who pays for requests
      if_field: [spec.requestPayment]
      actions: [s3:PutBucketRequestPayment]
      resources: *bucket
      phases: [create, update]
    - reason: Set versioning and replication; the controller writes both when either is set
      if_field: [spec.versioning, spec.replication]
      actions: [s3:PutBucketVersioning, s3:PutReplicationConfiguration]
      resources: *bucket
      phases: [create, update]
    - reason: Give S3 the role that replicates objects
      if_field: [spec.replication]
      actions: [iam:PassRole]
      resources: ["arn:${partition}:iam::${account}:role/${spec.replication.role}"]
      context: { iam:PassedToService: s3.amazonaws.com }
      phases: [create, update]
      source: api
    - reason: Serve the bucket as a website
      if_field: [spec.website]
      actions: [s3:PutBucketWebsite]
      resources: *bucket
      phases: [create, update]
    - reason: Stop the website when the manifest drops it
      if_field: [spec.website]
      actions: [s3:DeleteBucketWebsite]
      resources: *bucket
      phases: [update]
    - reason: Delete the bucket
      actions: [s3:DeleteBucket]
      resources: *bucket
      phases: [delete]
  directory:
    - reason: Look for the directory bucket on every reconcile
      actions: [s3express:ListAllMyDirectoryBuckets]
    - reason: Read the directory bucket on every reconcile
      actions:
        - s3express:GetBucketPolicy
        - s3express:GetEncryptionConfiguration
        - s3express:GetLifecycleConfiguration
        - s3express:ListTagsForResource
      resources: &directory-bucket ["arn:${partition}:s3express:${region}:${account}:bucket/${spec.name}"]
    - reason: Create the directory bucket
      actions: [s3express:CreateBucket]
      resources: *directory-bucket
      phases: [create]
    - reason: Tag the new directory bucket; the controller always adds tags of its own
      actions: [s3express:TagResource]
      resources: *directory-bucket
      phases: [create]
    - reason: Keep the directory bucket's tags up to date
      actions: [s3express:TagResource, s3express:UntagResource]
      resources: *directory-bucket
      phases: [update]
    - reason: Set default encryption
      if_field: [spec.encryption]
      actions: [s3express:PutEncryptionConfiguration]
      resources: *directory-bucket
      phases: [create, update]
    - reason: Set the lifecycle rules
      if_field: [spec.lifecycle]
      actions: [s3express:PutLifecycleConfiguration]
      resources: *directory-bucket
      phases: [create, update]
    - reason: Set the bucket policy
      if_field: [spec.policy]
      actions: [s3express:PutBucketPolicy]
      resources: *directory-bucket
      phases: [create, update]
    - reason: Remove the bucket policy when the manifest drops it
      if_field: [spec.policy]
      actions: [s3express:DeleteBucketPolicy]
      resources: *directory-bucket
      phases: [update]
    - reason: Delete the directory bucket
      actions: [s3express:DeleteBucket]
      resources: *directory-bucket
      phases: [delete]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      s3.services.k8s.aws/Bucket:
        requests: [{ actions: [s3:CreateBucket], tags: { from: spec.tagging.tagSet, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - use: general-purpose
            unless_field: ["spec.name=*--x-s3"]
          - use: directory
            if_field: ["spec.name=*--x-s3"]
