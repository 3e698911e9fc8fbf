schema: iamready.workload/v1
name: ack-memorydb
cloud: aws
about: The ACK controller for MemoryDB
sources:
  controller: https://github.com/aws-controllers-k8s/memorydb-controller/tree/4b9f6b04d143c80ccd39a8c24bc0db1af675fffb/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used MemoryDB yet and lacks the service-linked role
documents:
  chart/memorydb-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-memorydb-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for MemoryDB exists (--with first-use checks the right to create it)
  - whether MemoryDB may read the S3 objects that seed a cluster
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=memorydb-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      memorydb.services.k8s.aws/Cluster:
        requests: [{ actions: [memorydb:CreateCluster], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the cluster on every reconcile
            actions: [memorydb:DescribeClusters, memorydb:DescribeEvents, memorydb:ListAllowedNodeTypeUpdates, memorydb:ListTags]
            resources: &cluster ["arn:${partition}:memorydb:${region}:${account}:cluster/${spec.name}"]
          - reason: Create the cluster
            actions: [memorydb:CreateCluster]
            resources:
              - "arn:${partition}:memorydb:${region}:${account}:acl/${spec.aclName}"
              - "arn:${partition}:memorydb:${region}:${account}:parametergroup/${spec.parameterGroupName}"
              - "arn:${partition}:memorydb:${region}:${account}:subnetgroup/${spec.subnetGroupName}"
            phases: [create]
          - reason: Restore the cluster from a snapshot
            if_field: [spec.snapshotName, spec.snapshotRef]
            actions: [memorydb:CreateCluster]
            resources: ["arn:${partition}:memorydb:${region}:${account}:snapshot/${spec.snapshotName}"]
            phases: [create]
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
          - reason: Create the service-linked role, the first time this account uses MemoryDB
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/memorydb.amazonaws.com/AWSServiceRoleForMemoryDB"]
            context: { iam:AWSServiceName: memorydb.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the cluster
            actions: [memorydb:UpdateCluster]
            resources: *cluster
            phases: [update]
          - reason: Give the cluster another ACL
            if_field: [spec.aclName, spec.aclRef]
            actions: [memorydb:UpdateCluster]
            resources: ["arn:${partition}:memorydb:${region}:${account}:acl/${spec.aclName}"]
            phases: [update]
          - reason: Give the cluster another parameter group
            if_field: [spec.parameterGroupName, spec.parameterGroupRef]
            actions: [memorydb:UpdateCluster]
            resources: ["arn:${partition}:memorydb:${region}:${account}:parametergroup/${spec.parameterGroupName}"]
            phases: [update]
          - reason: Tag the new cluster; the controller always adds tags of its own
            actions: [memorydb:TagResource]
            resources: *cluster
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the cluster's tags up to date
            actions: [memorydb:TagResource, memorydb:UntagResource]
            resources: *cluster
            phases: [update]
          - reason: Delete the cluster
            actions: [memorydb:DeleteCluster]
            resources: *cluster
            phases: [delete]

      memorydb.services.k8s.aws/ACL:
        requests: [{ actions: [memorydb:CreateACL], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the ACL on every reconcile
            actions: [memorydb:DescribeACLs, memorydb:DescribeEvents, memorydb:ListTags]
            resources: &acl ["arn:${partition}:memorydb:${region}:${account}:acl/${spec.name}"]
          - reason: Create the ACL
            actions: [memorydb:CreateACL]
            resources: ["arn:${partition}:memorydb:${region}:${account}:user/${spec.userNames}"]
            phases: [create]
          - reason: Change the ACL's users
            actions: [memorydb:UpdateACL]
            resources:
              - "arn:${partition}:memorydb:${region}:${account}:acl/${spec.name}"
              - "arn:${partition}:memorydb:${region}:${account}:user/${spec.userNames}"
            phases: [update]
          - reason: Tag the new ACL; the controller always adds tags of its own
            actions: [memorydb:TagResource]
            resources: *acl
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the ACL's tags up to date
            actions: [memorydb:TagResource, memorydb:UntagResource]
            resources: *acl
            phases: [update]
          - reason: Delete the ACL
            actions: [memorydb:DeleteACL]
            resources: *acl
            phases: [delete]

      memorydb.services.k8s.aws/User:
        requests: [{ actions: [memorydb:CreateUser], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the user on every reconcile
            actions: [memorydb:DescribeEvents, memorydb:DescribeUsers, memorydb:ListTags]
            resources: &user ["arn:${partition}:memorydb:${region}:${account}:user/${spec.name}"]
          - reason: Create the user
            actions: [memorydb:CreateUser]
            phases: [create]
          - reason: Change the user
            actions: [memorydb:UpdateUser]
            resources: *user
            phases: [update]
          - reason: Tag the new user; the controller always adds tags of its own
            actions: [memorydb:TagResource]
            resources: *user
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the user's tags up to date
            actions: [memorydb:TagResource, memorydb:UntagResource]
            resources: *user
            phases: [update]
          - reason: Delete the user
            actions: [memorydb:DeleteUser]
            resources: *user
            phases: [delete]

      memorydb.services.k8s.aws/ParameterGroup:
        requests: [{ actions: [memorydb:CreateParameterGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the parameter group on every reconcile
            actions: [memorydb:DescribeParameterGroups, memorydb:DescribeParameters, memorydb:ListTags]
            resources: &parameter-group ["arn:${partition}:memorydb:${region}:${account}:parametergroup/${spec.name}"]
          - reason: Create the parameter group
            actions: [memorydb:CreateParameterGroup]
            phases: [create]
          - reason: Set the parameters
            if_field: [spec.parameterNameValues]
            actions: [memorydb:UpdateParameterGroup]
            resources: *parameter-group
            phases: [create, update]
          - reason: Reset the parameters when the manifest lists none
            actions: [memorydb:ResetParameterGroup]
            resources: *parameter-group
            phases: [update]
          - reason: Tag the new parameter group; the controller always adds tags of its own
            actions: [memorydb:TagResource]
            resources: *parameter-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the parameter group's tags up to date
            actions: [memorydb:TagResource, memorydb:UntagResource]
            resources: *parameter-group
            phases: [update]
          - reason: Delete the parameter group
            actions: [memorydb:DeleteParameterGroup]
            resources: *parameter-group
            phases: [delete]

      memorydb.services.k8s.aws/SubnetGroup:
        requests: [{ actions: [memorydb:CreateSubnetGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the subnet group on every reconcile
            actions: [memorydb:DescribeSubnetGroups, memorydb:ListTags]
            resources: &subnet-group ["arn:${partition}:memorydb:${region}:${account}:subnetgroup/${spec.name}"]
          - reason: Create the subnet group
            actions: [memorydb:CreateSubnetGroup]
            phases: [create]
          - reason: Create the service-linked role, the first time this account uses MemoryDB
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/memorydb.amazonaws.com/AWSServiceRoleForMemoryDB"]
            context: { iam:AWSServiceName: memorydb.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the subnet group
            actions: [memorydb:UpdateSubnetGroup]
            resources: *subnet-group
            phases: [update]
          - reason: Tag the new subnet group; the controller always adds tags of its own
            actions: [memorydb:TagResource]
            resources: *subnet-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the subnet group's tags up to date
            actions: [memorydb:TagResource, memorydb:UntagResource]
            resources: *subnet-group
            phases: [update]
          - reason: Delete the subnet group
            actions: [memorydb:DeleteSubnetGroup]
            resources: *subnet-group
            phases: [delete]

      memorydb.services.k8s.aws/Snapshot:
        requests: [{ actions: [memorydb:CreateSnapshot], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the snapshot on every reconcile
            actions: [memorydb:DescribeSnapshots, memorydb:ListTags]
            resources: &snapshot ["arn:${partition}:memorydb:${region}:${account}:snapshot/${spec.name}"]
          - reason: Take the snapshot
            unless_field: [spec.sourceSnapshotName, spec.sourceSnapshotRef]
            actions: [memorydb:CreateSnapshot]
            resources: ["arn:${partition}:memorydb:${region}:${account}:cluster/${spec.clusterName}"]
            phases: [create]
          - reason: Copy another snapshot
            if_field: [spec.sourceSnapshotName, spec.sourceSnapshotRef]
            actions: [memorydb:CopySnapshot]
            resources:
              - "arn:${partition}:memorydb:${region}:${account}:snapshot/${spec.sourceSnapshotName}"
              - "arn:${partition}:memorydb:${region}:${account}:snapshot/${spec.name}"
            phases: [create]
          - reason: Encrypt the snapshot with your key
            if_field: [spec.kmsKeyID, spec.kmsKeyRef]
            unless_field: ["spec.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKeyID}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the snapshot with your key, named by an alias
            if_field: ["spec.kmsKeyID=*alias/*"]
            unless_field: ["spec.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Tag the new snapshot; the controller always adds tags of its own
            actions: [memorydb:TagResource]
            resources: *snapshot
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the snapshot's tags up to date
            actions: [memorydb:TagResource, memorydb:UntagResource]
            resources: *snapshot
            phases: [update]
          - reason: Delete the snapshot
            actions: [memorydb:DeleteSnapshot]
            resources: *snapshot
            phases: [delete]
