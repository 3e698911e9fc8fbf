schema: iamready.workload/v1
name: ebs-csi
cloud: aws
about: The Amazon EBS CSI driver, which makes and attaches persistent volumes
sources:
  code: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e589798e55c0f8ddcc81b2850b7f000d0/pkg/cloud/cloud.go
  tags: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e589798e55c0f8ddcc81b2850b7f000d0/pkg/driver/controller.go
  install: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/blob/429e202e589798e55c0f8ddcc81b2850b7f000d0/docs/install.md
  restores: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/issues/2190
source: code
variables:
  cluster-id: { about: "The driver's --k8s-tag-cluster-id. Default: the cluster's name" }
features:
  cluster-tag: { about: "The driver tags what it makes with the cluster's name, as with --k8s-tag-cluster-id", with_tagged: true }
  snapshots: { about: Volume snapshots and restores, default: true }
  clones: { about: Volumes cloned from other volumes }
  fast-restore: { about: Snapshots with fast restore }
  snapshot-locks: { about: Locked snapshots }
  wait-for-initialization: { about: A StorageClass sets blockAttachUntilInitialized }
  modify-tags: { about: A VolumeAttributesClass changes the tags of existing volumes }
  imported-snapshots: { about: Restores from snapshots that the driver did not make and that lack its tag }
  static-volumes: { about: Volumes that the driver did not make and that lack its tag }
documents:
  terraform/aws_eks_addon:
    select: [{ if_field: [addon_name=aws-ebs-csi-driver] }]
    service_accounts:
      - { name: { value: ebs-csi-controller-sa }, namespace: { from: namespace_config.namespace, value: kube-system }, role: { from: service_account_role_arn } }
  chart/aws-ebs-csi-driver:
    service_accounts: [{ at: values.controller.serviceAccount, name: { value: ebs-csi-controller-sa } }]
    features:
      cluster-tag: [{ if_field: [values.controller.k8sTagClusterId] }]
      encrypted-volumes: [{ if_field: [values.storageClasses.parameters.kmsKeyId] }]
      wait-for-initialization: [{ if_field: [values.storageClasses.parameters.blockAttachUntilInitialized=true] }]
      fast-restore: [{ if_field: [values.volumeSnapshotClasses.parameters.fastSnapshotRestoreAvailabilityZones] }]
    variables:
      region: { from: values.controller.region }
      cluster-id: { from: values.controller.k8sTagClusterId }
      volume-key: { each: values.storageClasses.parameters, unless_field: [kmsKeyId=*alias/aws/ebs], from: kmsKeyId }
  # A class is read only where it needs more than a stock driver has.
  storage.k8s.io/StorageClass:
    select:
      - each: parameters
        if_field: [kmsKeyId, blockAttachUntilInitialized=true]
        unless_field: [kmsKeyId=*alias/aws/ebs, /provisioner=ebs.csi.eks.amazonaws.com, /provisioner=kubernetes.io/aws-ebs]
    part_of: controller
    features:
      encrypted-volumes: [{ if_field: [parameters.kmsKeyId] }]
      wait-for-initialization: [{ if_field: [parameters.blockAttachUntilInitialized=true] }]
    variables:
      volume-key: { each: parameters, unless_field: [kmsKeyId=*alias/aws/ebs], from: kmsKeyId }
unseen:
  - the key policy of a customer managed key that nothing names
sets:
  # `tag` is the cluster's tag where the driver sends one, and otherwise repeats the driver's own.
  own-volumes:
    - reason: Create a volume for a claim
      actions: [ec2:CreateVolume]
      resources: &volumes ["arn:${partition}:ec2:${region}:${account}:volume/*"]
      context: &tagging
        aws:RequestTag/ebs.csi.aws.com/cluster: "true"
        aws:RequestTag/${tag}: ${tag-value}
      phases: [create]
      source: tags
    - reason: Tag a volume as it is created
      actions: [ec2:CreateTags]
      resources: *volumes
      context:
        aws:RequestTag/ebs.csi.aws.com/cluster: "true"
        aws:RequestTag/${tag}: ${tag-value}
        ec2:CreateAction: CreateVolume
      phases: [create]
      source: tags
    - reason: Attach a volume to a pod's node, and detach it
      actions: [ec2:AttachVolume, ec2:DetachVolume]
      resources: *volumes
      context: &owned
        aws:ResourceTag/ebs.csi.aws.com/cluster: "true"
        aws:ResourceTag/${tag}: ${tag-value}
        ec2:ResourceTag/ebs.csi.aws.com/cluster: "true"
        ec2:ResourceTag/${tag}: ${tag-value}
    - reason: Attach volumes to any of the cluster's nodes
      actions: [ec2:AttachVolume, ec2:DetachVolume]
      resources: ["arn:${partition}:ec2:${region}:${account}:instance/*"]
    - reason: Grow a volume or change its type
      actions: [ec2:ModifyVolume]
      resources: *volumes
      context: *owned
      phases: [update]
    - reason: Delete the volume of a released claim
      actions: [ec2:DeleteVolume]
      resources: *volumes
      context: *owned
      phases: [delete]

    - reason: Follow the state of snapshots
      when: [snapshots]
      actions: [ec2:DescribeSnapshots]
    - reason: Read a volume for its snapshot
      when: [snapshots]
      actions: [ec2:CreateSnapshot]
      resources: *volumes
      context: *owned
      phases: [create]
    - reason: Create a snapshot
      when: [snapshots]
      actions: [ec2:CreateSnapshot]
      resources: &snapshots ["arn:${partition}:ec2:${region}::snapshot/*"]
      context: *tagging
      phases: [create]
      source: tags
    - reason: Tag a snapshot as it is created
      when: [snapshots]
      actions: [ec2:CreateTags]
      resources: *snapshots
      context:
        aws:RequestTag/ebs.csi.aws.com/cluster: "true"
        aws:RequestTag/${tag}: ${tag-value}
        ec2:CreateAction: CreateSnapshot
      phases: [create]
      source: tags
    - reason: Restore a volume from a snapshot
      when: [snapshots]
      actions: [ec2:CreateVolume]
      resources: *snapshots
      context: *owned
      phases: [create]
      source: restores
    - reason: Delete a snapshot
      when: [snapshots]
      actions: [ec2:DeleteSnapshot]
      resources: *snapshots
      context: *owned
      phases: [delete]
    - reason: Turn on fast restore for a snapshot
      when: [fast-restore]
      actions: [ec2:EnableFastSnapshotRestores]
      resources: *snapshots
      context: *owned
      phases: [create]
    - reason: Lock a snapshot
      when: [snapshot-locks]
      actions: [ec2:LockSnapshot]
      resources: *snapshots
      context: *owned
      phases: [create]

    - reason: Read a volume for its clone
      when: [clones]
      actions: [ec2:CopyVolumes]
      resources: *volumes
      context: *owned
      phases: [create]
    - reason: Create a clone
      when: [clones]
      actions: [ec2:CopyVolumes]
      resources: *volumes
      context: *tagging
      phases: [create]
    - reason: Tag a clone as it is created
      when: [clones]
      actions: [ec2:CreateTags]
      resources: *volumes
      context:
        aws:RequestTag/ebs.csi.aws.com/cluster: "true"
        aws:RequestTag/${tag}: ${tag-value}
        ec2:CreateAction: CopyVolumes
      phases: [create]
    - reason: Change the tags of an existing volume
      when: [modify-tags]
      actions: [ec2:CreateTags, ec2:DeleteTags]
      resources: *volumes
      context:
        aws:ResourceTag/ebs.csi.aws.com/cluster: "true"
        aws:ResourceTag/${tag}: ${tag-value}
        ec2:ResourceTag/ebs.csi.aws.com/cluster: "true"
        ec2:ResourceTag/${tag}: ${tag-value}
        ec2:CreateAction: null
      phases: [update]
      source: install
    - owns:
        tag: ebs.csi.aws.com/cluster-name
        value: ${cluster-id|${cluster}}
        types:
          ec2:snapshot: [CreateSnapshot]
          ec2:volume: [CreateVolume]
        # A clone and its source are both volumes, so those needs say for themselves which tag each has.
        except: [ec2:CopyVolumes]
      when: [cluster-tag]
      source: tags

identities:
  controller:
    about: The role of the ebs-csi-controller-sa service account
    runs_on: eks-pod
    needs:
      # No DescribeInstanceTypes: without it the driver uses a table of its own.
      - reason: Follow the state of volumes and nodes, and pass the driver's health check
        actions: [ec2:DescribeAvailabilityZones, ec2:DescribeInstances, ec2:DescribeVolumes, ec2:DescribeVolumesModifications]
      - reason: Wait until a restored volume is fully loaded
        when: [wait-for-initialization]
        actions: [ec2:DescribeVolumeStatus]
        source: tags
      - use: own-volumes
        when: [cluster-tag]
        vars: { tag: ebs.csi.aws.com/cluster-name, tag-value: "${cluster-id|${cluster}}" }
      - use: own-volumes
        unless: [cluster-tag]
        vars: { tag: ebs.csi.aws.com/cluster, tag-value: "true" }
      - reason: Attach, detach and grow a volume that was made elsewhere
        when: [static-volumes]
        actions: [ec2:AttachVolume, ec2:DetachVolume, ec2:ModifyVolume]
        resources: *volumes
        context: &foreign
          aws:ResourceTag/ebs.csi.aws.com/cluster: null
          ec2:ResourceTag/ebs.csi.aws.com/cluster: null
          ec2:ResourceTag/ebs.csi.aws.com/cluster-name: null
          ec2:ResourceTag/kubernetes.io/created-for/pvc/name: null
        source: install
      - reason: Restore a volume from a snapshot that was made elsewhere
        when: [imported-snapshots]
        actions: [ec2:CreateVolume]
        resources: *snapshots
        context: *foreign
        phases: [create]
        source: restores
      - use: eks-volume-key
