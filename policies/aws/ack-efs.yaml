schema: iamready.workload/v1
name: ack-efs
cloud: aws
about: The ACK controller for EFS
sources:
  controller: https://github.com/aws-controllers-k8s/efs-controller/tree/22f7caa5c775a9b9ffd43d78065c2ee21420dbc5/pkg
  api: https://github.com/boto/botocore
  handlers: https://github.com/aws-cloudformation/cfn-lint
  guide: https://github.com/awsdocs/amazon-efs-user-guide/tree/3046dd78002c8cffb8a059012634bb4d6af1ec6a/doc_source
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used EFS yet and lacks the service-linked role
documents:
  chart/efs-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-efs-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for EFS exists (--with first-use checks the right to create it)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=efs-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      efs.services.k8s.aws/FileSystem:
        requests: [{ actions: [elasticfilesystem:CreateFileSystem], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the file system on every reconcile
            actions:
              - elasticfilesystem:DescribeBackupPolicy
              - elasticfilesystem:DescribeFileSystemPolicy
              - elasticfilesystem:DescribeFileSystems
              - elasticfilesystem:DescribeLifecycleConfiguration
              - elasticfilesystem:DescribeReplicationConfigurations
            resources: &file-system ["arn:${partition}:elasticfilesystem:${region}:${account}:file-system/*"]
          - reason: Create the file system
            actions: [elasticfilesystem:CreateFileSystem]
            phases: [create]
          - reason: Tag the new file system; the controller always adds tags of its own
            actions: [elasticfilesystem:TagResource]
            resources: *file-system
            context: { elasticfilesystem:CreateAction: CreateFileSystem }
            phases: [create]
            source: api
          - reason: Encrypt the file system with your key
            if_field: [spec.kmsKeyID, spec.kmsKeyRef]
            unless_field: ["spec.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKeyID}"]
            context: { kms:ViaService: "elasticfilesystem.${region}.amazonaws.com" }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the file system with your key, named by an alias
            if_field: ["spec.kmsKeyID=*alias/*"]
            unless_field: ["spec.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            context: { kms:ViaService: "elasticfilesystem.${region}.amazonaws.com" }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Set the file system's policy
            if_field: [spec.policy]
            actions: [elasticfilesystem:PutFileSystemPolicy]
            resources: *file-system
            phases: [create, update]
          - reason: Remove the policy when the manifest drops it
            if_field: [spec.policy]
            actions: [elasticfilesystem:DeleteFileSystemPolicy]
            resources: *file-system
            phases: [update]
          # A One Zone file system starts with backups on, and the controller turns them off unless the manifest asks for them.
          - reason: Turn automatic backups on or off
            if_field: [spec.backupPolicy, spec.availabilityZoneName]
            actions: [elasticfilesystem:PutBackupPolicy]
            resources: *file-system
            phases: [create, update]
          - reason: Move files between storage classes
            if_field: [spec.lifecyclePolicies]
            actions: [elasticfilesystem:PutLifecycleConfiguration]
            resources: *file-system
            phases: [create, update]
          - reason: Set whether replication may overwrite the file system
            if_field: [spec.fileSystemProtection]
            actions: [elasticfilesystem:UpdateFileSystemProtection]
            resources: *file-system
            phases: [update]
          - reason: Let replication overwrite the new file system
            if_field: [spec.fileSystemProtection]
            unless_field: [spec.fileSystemProtection.replicationOverwriteProtection=ENABLED]
            actions: [elasticfilesystem:UpdateFileSystemProtection]
            resources: *file-system
            phases: [create]
          - reason: Replicate the file system
            if_field: [spec.replicationConfiguration]
            actions: [elasticfilesystem:CreateReplicationConfiguration]
            resources: *file-system
            phases: [create, update]
          - reason: Create the replica's file system
            if_field: [spec.replicationConfiguration]
            unless_field: [spec.replicationConfiguration.fileSystemID, spec.replicationConfiguration.fileSystemRef]
            actions: [elasticfilesystem:CreateFileSystem]
            phases: [create, update]
            source: guide
          - reason: Replicate into an existing file system
            if_field: [spec.replicationConfiguration.fileSystemID, spec.replicationConfiguration.fileSystemRef]
            actions: [elasticfilesystem:CreateReplicationConfiguration]
            resources:
              - "arn:${partition}:elasticfilesystem:${spec.replicationConfiguration.region|${region}}:${account}:file-system/${spec.replicationConfiguration.fileSystemID}"
            phases: [create, update]
            inferred: true
          - reason: Encrypt the replica with your key
            if_field: [spec.replicationConfiguration.kmsKeyID, spec.replicationConfiguration.kmsKeyRef]
            unless_field: ["spec.replicationConfiguration.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources:
              - "arn:${partition}:kms:${spec.replicationConfiguration.region|${region}}:${account}:key/${spec.replicationConfiguration.kmsKeyID}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the replica with your key, named by an alias
            if_field: ["spec.replicationConfiguration.kmsKeyID=*alias/*"]
            unless_field: ["spec.replicationConfiguration.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources: ["arn:${partition}:kms:${spec.replicationConfiguration.region|${region}}:${account}:key/${aliased-key}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give EFS the role that replicates
            if_field: [spec.replicationConfiguration.roleARN, spec.replicationConfiguration.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.replicationConfiguration.roleARN}"]
            context: { iam:PassedToService: elasticfilesystem.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses EFS
            when: [first-use]
            if_field: [spec.replicationConfiguration]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/elasticfilesystem.amazonaws.com/AWSServiceRoleForAmazonElasticFileSystem"
            context: { iam:AWSServiceName: elasticfilesystem.amazonaws.com }
            phases: [create, update]
            source: guide
          - reason: Stop replicating
            if_field: [spec.replicationConfiguration]
            actions: [elasticfilesystem:DeleteReplicationConfiguration]
            resources: *file-system
            phases: [update, delete]
          - reason: Keep the file system's tags up to date
            actions: [elasticfilesystem:TagResource, elasticfilesystem:UntagResource]
            resources: *file-system
            phases: [update]
          - reason: Change the file system's throughput
            actions: [elasticfilesystem:UpdateFileSystem]
            resources: *file-system
            phases: [update]
          - reason: Delete the file system
            actions: [elasticfilesystem:DeleteFileSystem]
            resources: *file-system
            phases: [delete]

      efs.services.k8s.aws/MountTarget:
        fields_unseen: true
        needs:
          - reason: Read the mount target on every reconcile
            actions: [elasticfilesystem:DescribeMountTargetSecurityGroups, elasticfilesystem:DescribeMountTargets]
            resources: &parent ["arn:${partition}:elasticfilesystem:${region}:${account}:file-system/${spec.fileSystemID}"]
          - reason: Let EFS read the mount target's security groups
            actions: [ec2:DescribeNetworkInterfaceAttribute]
            source: api
          # EFS makes and deletes the network interface with its service-linked role.
          - reason: Create the mount target
            actions: [elasticfilesystem:CreateMountTarget]
            resources: *parent
            phases: [create]
          - reason: Create the service-linked role, the first time this account uses EFS
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/elasticfilesystem.amazonaws.com/AWSServiceRoleForAmazonElasticFileSystem"
            context: { iam:AWSServiceName: elasticfilesystem.amazonaws.com }
            phases: [create]
            source: guide
          # With none listed, the controller sees the VPC's default group as drift.
          - reason: Set the new mount target's security groups
            unless_field: [spec.securityGroups, spec.securityGroupRefs]
            actions: [ec2:ModifyNetworkInterfaceAttribute, elasticfilesystem:ModifyMountTargetSecurityGroups]
            resources:
              - "arn:${partition}:elasticfilesystem:${region}:${account}:file-system/${spec.fileSystemID}"
              - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
              - "arn:${partition}:ec2:${region}:${account}:security-group/*"
            phases: [create]
            inferred: true
          - reason: Change the mount target's security groups
            actions: [elasticfilesystem:ModifyMountTargetSecurityGroups]
            resources: *parent
            phases: [update]
          - reason: Let EFS apply those security groups
            actions: [ec2:ModifyNetworkInterfaceAttribute]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
              - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroups}"
            phases: [update]
            source: api
          - reason: Delete the mount target
            actions: [elasticfilesystem:DeleteMountTarget]
            resources: *parent
            phases: [delete]

      efs.services.k8s.aws/AccessPoint:
        requests: [{ actions: [elasticfilesystem:CreateAccessPoint], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the access point on every reconcile
            actions: [elasticfilesystem:DescribeAccessPoints]
            resources: &access-point ["arn:${partition}:elasticfilesystem:${region}:${account}:access-point/*"]
          - reason: Create the access point
            actions: [elasticfilesystem:CreateAccessPoint]
            resources: *parent
            phases: [create]
          - reason: Tag the new access point; the controller always adds tags of its own
            actions: [elasticfilesystem:TagResource]
            resources: *access-point
            context: { elasticfilesystem:CreateAction: CreateAccessPoint }
            phases: [create]
            source: api
          - reason: Keep the access point's tags up to date
            actions: [elasticfilesystem:TagResource, elasticfilesystem:UntagResource]
            resources: *access-point
            phases: [update]
          - reason: Delete the access point
            actions: [elasticfilesystem:DeleteAccessPoint]
            resources: *access-point
            phases: [delete]
