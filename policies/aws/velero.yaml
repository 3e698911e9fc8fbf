schema: iamready.workload/v1
name: velero
cloud: aws
about: Velero, which backs up a cluster to S3 and its volumes to EBS snapshots
sources:
  readme: https://github.com/vmware-tanzu/velero-plugin-for-aws/blob/800bcfb14d8e446ddd9aff91a36e551cbf79414d/README.md
  objects: https://github.com/vmware-tanzu/velero-plugin-for-aws/blob/800bcfb14d8e446ddd9aff91a36e551cbf79414d/velero-plugin-for-aws/object_store.go
  snapshots: https://github.com/vmware-tanzu/velero-plugin-for-aws/blob/800bcfb14d8e446ddd9aff91a36e551cbf79414d/velero-plugin-for-aws/volume_snapshotter.go
  tagging: https://github.com/velero-io/velero/issues/8062
source: readme
variables:
  bucket: { about: The backup bucket's name }
  prefix: { about: "The backups' folder in the bucket, with its closing slash" }
  bucket-key: { about: The id or ARN of the key that encrypts the bucket }
features:
  backups: { about: Backups are kept in S3, default: true }
  snapshots: { about: Volumes are backed up as EBS snapshots, default: true }
  object-tags: { about: The storage location sets tagging }
  encrypted-bucket: { about: The bucket is encrypted with a customer managed key }
documents:
  terraform/aws_iam_role:
    variables:
      bucket: { each: related.grants, if_field: [actions=s3:PutObject], from: resources, match: ".*:::([^/*]+)/.*", as: "${1}" }
    assumed:
      related.grants.actions=s3:PutObject: Where nothing else names its bucket, Velero uses the one in its role's policy
  chart/velero:
    select:
      - { if_field: [values.serviceAccount.server.annotations.eks.amazonaws.com/role-arn] }
      - { each: &locations values.configuration.backupStorageLocation, if_field: &on-aws [provider=aws, provider=velero.io/aws], unless_field: [config.s3Url] }
    service_accounts: [{ at: values.serviceAccount.server, name: { from: release.fullname, as: $0-server, otherwise: unknown } }]
    features:
      backups: [{ each: *locations, if_field: *on-aws, unless_field: [config.s3Url] }, { unless_field: [*locations] }]
      snapshots: [{ each: values.configuration.volumeSnapshotLocation, if_field: *on-aws, unless_field: [/values.snapshotsEnabled=false] }]
      encrypted-bucket: [{ each: *locations, if_field: [config.kmsKeyId] }]
      object-tags: [{ each: *locations, if_field: [config.tagging] }]
    variables:
      bucket: { each: *locations, if_field: *on-aws, from: bucket }
      prefix: { each: *locations, if_field: *on-aws, from: prefix, match: &folder "/?(.*?)/?", as: "${1}/" }
      bucket-key: { each: *locations, from: config.kmsKeyId, match: &key "[^/]*|.*:key/.*" }
  velero.io/BackupStorageLocation:
    select: [{ if_field: [spec.provider=aws, spec.provider=velero.io/aws], unless_field: [spec.config.s3Url] }]
    features:
      backups: [{}]
      snapshots: []
      encrypted-bucket: [{ if_field: [spec.config.kmsKeyId] }]
      object-tags: [{ if_field: [spec.config.tagging] }]
    variables:
      region: { from: spec.config.region }
      bucket: { from: spec.objectStorage.bucket }
      prefix: { from: spec.objectStorage.prefix, match: *folder, as: "${1}/" }
      bucket-key: { from: spec.config.kmsKeyId, match: *key }
    principals: &own-keys
      controller: { if_field: [spec.credential], otherwise: unknown }
  velero.io/VolumeSnapshotLocation:
    select: [{ if_field: [spec.provider=aws, spec.provider=velero.io/aws] }]
    features:
      backups: []
      snapshots: [{}]
      encrypted-volumes: [{ if_field: [spec.config.ebsKmsKeyId] }]
    variables:
      region: { from: spec.config.region }
      volume-key: { from: spec.config.ebsKmsKeyId, match: *key }
    principals: *own-keys
unseen:
  - the key policy of a customer managed key that nothing names
identities:
  controller:
    about: The role or user of Velero's server
    runs_on: eks-pod
    needs:
      - reason: List backups
        when: [backups]
        actions: [s3:ListBucket]
        resources: ["arn:${partition}:s3:::${bucket}"]
      - reason: Write and read backups
        when: [backups]
        actions: [s3:AbortMultipartUpload, s3:GetObject, s3:ListMultipartUploadParts, s3:PutObject]
        resources: &objects ["arn:${partition}:s3:::${bucket}/${prefix|}*"]
      - reason: Delete expired backups
        when: [backups]
        actions: [s3:DeleteObject]
        resources: *objects
        phases: [run, delete]
      - reason: Tag backups as they are written
        when: [object-tags]
        actions: [s3:PutObjectTagging]
        resources: *objects
        source: tagging
      - reason: Write and read encrypted backups
        when: [encrypted-bucket]
        actions: [kms:Decrypt, kms:GenerateDataKey]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${bucket-key}"]
        source: objects
        inferred: true

      - reason: Snapshot volumes, and restore them
        when: [snapshots]
        actions: [ec2:CreateSnapshot, ec2:CreateVolume, ec2:DescribeSnapshots, ec2:DescribeVolumes]
        resources:
          - &snapshots arn:${partition}:ec2:${region}::snapshot/*
          - &volumes arn:${partition}:ec2:${region}:${account}:volume/*
        source: snapshots
      - reason: Copy a volume's tags to its snapshot
        when: [snapshots]
        actions: [ec2:CreateTags]
        resources: [*snapshots]
        context: { ec2:CreateAction: CreateSnapshot }
        source: snapshots
      - reason: Copy a snapshot's tags to the restored volume
        when: [snapshots]
        actions: [ec2:CreateTags]
        resources: [*volumes]
        context: { ec2:CreateAction: CreateVolume }
        source: snapshots
      - reason: Delete the snapshots of expired backups
        when: [snapshots]
        actions: [ec2:DeleteSnapshot]
        resources: [*snapshots]
        phases: [run, delete]
        source: snapshots
      - use: eks-volume-key
        when: [snapshots]
