schema: iamready.workload/v1
name: openshift-aws
cloud: aws
about: An OpenShift cluster on AWS, made by openshift-install
sources:
  installer: https://github.com/openshift/installer/blob/f60f85a937c0/pkg/asset/installconfig/aws/permissions.go
  roles: https://github.com/openshift/installer/blob/02e75a5452b9/pkg/infrastructure/aws/clusterapi/iam.go
  mint: https://github.com/openshift/cloud-credential-operator/blob/b187feee66f4/pkg/aws/actuator/actuator.go
  mode: https://github.com/openshift/cloud-credential-operator/blob/b187feee66f4/pkg/operator/secretannotator/aws/reconciler.go
  cloud-credential: https://github.com/openshift/cloud-credential-operator/blob/b187feee66f4/manifests/05-iam-ro-credentialsrequest.yaml
  machine-api: https://github.com/openshift/machine-api-operator/blob/95119612/install/0000_30_machine-api-operator_00_credentials-request.yaml
  ingress: https://github.com/openshift/cluster-ingress-operator/blob/acca9642/manifests/00-ingress-credentials-request.yaml
  registry: https://github.com/openshift/cluster-image-registry-operator/blob/02bb5c2c/manifests/01-registry-credentials-request.yaml
  storage: https://github.com/openshift/cluster-storage-operator/blob/bb8d2fd1/manifests/03_credentials_request_aws.yaml
  network: https://github.com/openshift/cluster-network-operator/blob/2a6a57fe/manifests/02-cncc-credentials.yaml
source: installer
variables:
  cluster: { about: "How the names of the cluster's resources start: its name, cut to 21 characters" }
  machine-role: { about: "Every role that machines run as, if you made any of them" }
  machine-profile: { about: "Every instance profile of the machines, if you made any of them" }
  hosted-zone: { about: The ids of the cluster's public and private hosted zones }
  hosted-zone-role: { about: The ARN of the role that manages the private zone in another account }
  volume-key: { about: The id of the KMS key that encrypts images and disks }
  user-prefix: { about: "How the names of minted users start: the cluster's name, cut to 20 characters", default: "${cluster}" }
  existing-role: { about: The roles that pools name as iamRole }
  existing-profile: { about: The instance profiles that pools name as iamProfile }
  compute-pool: { about: "The names of the compute pools: worker, edge", default: worker }
  ccoctl-name: { about: "In manual mode, the --name given to ccoctl, which the operators' roles start with" }
features:
  # With none of these three, the cluster mints too, and the installer first tests its whole list.
  mint: { about: "credentialsMode: Mint. The cluster makes an IAM user for each operator, as it does with no mode set" }
  passthrough: { about: "credentialsMode: Passthrough. The operators use the installer's own keys" }
  manual: { about: "credentialsMode: Manual. Each operator has a role or user that you made" }
  existing-vpc: { about: The cluster goes into subnets that you made (vpc.subnets) }
  existing-hosted-zone: { about: The private hosted zone exists already (hostedZone) }
  hosted-zone-role: { about: The private zone is in another account (hostedZoneRole) }
  dual-stack: { about: IPv4 and IPv6 (ipFamily) }
  new-roles: { about: Some pool has neither iamRole nor iamProfile, default: true }
  new-profiles: { about: Some pool has no iamProfile, default: true }
  encrypted-volumes: { about: Disks are encrypted with a KMS key of your own (kmsKeyARN) }
  custom-image: { about: Machines boot from an image of your own (amiID) }
  public-ipv4-pool: { about: Public addresses come from your own pool (publicIpv4Pool) }
  keep-ignition: { about: The bootstrap data may stay in its bucket (bestEffortDeleteIgnition) }
  instance-types: { about: Some pool names its instance type }
  wavelength: { about: The edge pool has a Wavelength Zone }
  dedicated-hosts: { about: Workers run on dedicated hosts (hostPlacement) }
  first-load-balancer: { about: The account may never have had a load balancer, default: true }
  existing-roles: { about: Some pool has an iamRole }
  existing-profiles: { about: Some pool has an iamProfile }
  dynamic-hosts: { about: The machine API allocates dedicated hosts by itself }
  secret-region: { about: "A secret or top secret region, where the installer cannot destroy a cluster" }
  control-plane-role: { about: The control plane machines have a role or instance profile that you made }
  worker-role: { about: The workers have a role or instance profile that you made }
  edge-role: { about: The edge pool has a role or instance profile that you made }
  machine-api: { about: The MachineAPI capability, default: true }
  image-registry: { about: The ImageRegistry capability, default: true }
  storage: { about: The Storage capability, default: true }
  spot: { about: Machines on Spot Instances }
  volume-extras: { about: "Volume clones, locked snapshots and fast snapshot restores" }
documents:
  install-config:
    select: [{ if_field: [platform.aws] }]
    id: metadata.name
    variables:
      region: { from: platform.aws.region }
      hosted-zone-role: { from: platform.aws.hostedZoneRole }
    features:
      mint: [{ if_field: [credentialsMode=Mint] }]
      passthrough: [{ if_field: [credentialsMode=Passthrough] }]
      manual: [{ if_field: [credentialsMode=Manual] }]
      existing-vpc: [{ if_field: [platform.aws.vpc.subnets, platform.aws.subnets] }]
      existing-hosted-zone: [{ if_field: [platform.aws.hostedZone] }]
      hosted-zone-role: [{ if_field: [platform.aws.hostedZoneRole] }]
      dual-stack: [{ if_field: [platform.aws.ipFamily=DualStack*] }]
      public-ipv4-pool: [{ if_field: [platform.aws.publicIpv4Pool] }]
      keep-ignition: [{ if_field: [platform.aws.bestEffortDeleteIgnition=true, platform.aws.preserveBootstrapIgnition=true] }]
      secret-region: [{ if_field: [platform.aws.region=us-iso-*, platform.aws.region=us-isob-*] }]
      # Only the baseline None is taken to leave an operator out: with the others it depends on the release.
      machine-api:
        - { unless_field: &no-baseline [capabilities.baselineCapabilitySet=None] }
        - { if_field: [capabilities.additionalEnabledCapabilities=MachineAPI] }
      image-registry:
        - { unless_field: *no-baseline }
        - { if_field: [capabilities.additionalEnabledCapabilities=ImageRegistry] }
      storage:
        - { unless_field: *no-baseline }
        - { if_field: [capabilities.additionalEnabledCapabilities=Storage] }
unseen:
  - service quotas
  - that the installer has an IAM user's long-term keys (except in manual mode)
  - what a boundary or SCP leaves to minted users
  - the installer's own test, which takes only grants on * (if no credentialsMode is set)
after_fix:
  about: "If a grant names resources, set credentialsMode in install-config.yaml: the installer's own test would refuse it"

identities:
  installer:
    about: Whoever runs openshift-install; outside manual mode the cluster keeps these keys
    principal: self
    needs:
      - use: openshift-aws-create
        phases: [create]
      - use: openshift-aws-destroy
        unless: [secret-region]
        phases: [delete]
      # The installer's own test covers the way out too, so these can stop an install.
      - use: openshift-aws-destroy
        unless: [secret-region, mint, passthrough, manual]
        phases: [create]
      - reason: Let the installer and the credential operator test these keys, as no credentialsMode is set
        unless: [mint, passthrough, manual]
        actions: [iam:GetUser, iam:SimulatePrincipalPolicy]
        resources: ["arn:${partition}:iam::${account}:user/*"]
        phases: [create, run, update]
        source: mode
      - use: mint
        unless: [mint, passthrough, manual]
      - use: mint
        when: [mint]
      - use: operators
        when: [passthrough]
  control-plane:
    about: The control plane machines, where the cloud controller runs
    runs_on: ec2.amazonaws.com
    when: [control-plane-role]
    needs: [{ use: machine }, { use: cloud-controller }]
  workers:
    about: The worker machines
    runs_on: ec2.amazonaws.com
    when: [worker-role]
    needs: [{ use: machine }]
  edge:
    about: The machines in Local and Wavelength Zones
    runs_on: ec2.amazonaws.com
    when: [edge-role]
    needs: [{ use: machine }]
  machine-api:
    about: The operator that adds and replaces machines
    when: [manual, machine-api]
    principal: role/${ccoctl-name}-openshift-machine-api-aws-cloud-credentials
    needs: [{ use: machine-api }]
  ingress:
    about: The operator that publishes the routers' names
    when: [manual]
    principal: role/${ccoctl-name}-openshift-ingress-operator-cloud-credentials
    needs: [{ use: ingress }]
  image-registry:
    about: The image registry and its operator
    when: [manual, image-registry]
    principal: role/${ccoctl-name}-openshift-image-registry-installer-cloud-credentials
    needs: [{ use: image-registry }]
  ebs-csi:
    about: The EBS CSI driver
    when: [manual, storage]
    principal: role/${ccoctl-name}-openshift-cluster-csi-drivers-ebs-cloud-credentials
    needs: [{ use: ebs-csi }]
  cloud-network:
    about: The controller that gives nodes their egress addresses
    when: [manual]
    principal: role/${ccoctl-name}-openshift-cloud-network-config-controller-cloud-credentials
    needs: [{ use: cloud-network }]

sets:
  mint:
    - reason: Make an IAM user with keys for each operator (mint mode)
      actions:
        - iam:CreateAccessKey
        - iam:CreateUser
        - iam:DeleteAccessKey
        - iam:DeleteUser
        - iam:DeleteUserPolicy
        - iam:GetUserPolicy
        - iam:ListAccessKeys
        - iam:PutUserPolicy
        - iam:TagUser
      resources: ["arn:${partition}:iam::${account}:user/${user-prefix}-*"]
      phases: [create, run, update]
      source: mint
    - reason: Read the installer's own boundary, which each minted user gets too
      actions: [iam:GetUser]
      resources: ["arn:${partition}:iam::${account}:user/*"]
      phases: [create, run, update]
      source: mint

  # From the operators' requests: the installer's passthrough list lacks most of what storage and networking call.
  operators:
    - { use: machine-api, when: [machine-api] }
    - { use: ingress }
    - { use: image-registry, when: [image-registry] }
    - { use: ebs-csi, when: [storage] }
    - { use: cloud-network }
    - reason: Let the credential operator read IAM users
      actions: [iam:GetUser, iam:GetUserPolicy, iam:ListAccessKeys]
      resources: ["arn:${partition}:iam::${account}:user/*"]
      phases: [create, run, update]
      source: cloud-credential

  machine-api:
    - reason: Find what a new machine needs
      actions:
        - ec2:DescribeAvailabilityZones
        - ec2:DescribeDhcpOptions
        - ec2:DescribeImages
        - ec2:DescribeInstanceTypes
        - ec2:DescribeInstances
        - ec2:DescribeInternetGateways
        - ec2:DescribeRegions
        - ec2:DescribeSecurityGroups
        - ec2:DescribeSubnets
        - ec2:DescribeVpcs
        - elasticloadbalancing:DescribeLoadBalancers
        - elasticloadbalancing:DescribeTargetGroups
        - elasticloadbalancing:DescribeTargetHealth
      phases: [create, run, update]
      source: machine-api
    - use: openshift-aws-launch
      phases: [create, run, update]
    - reason: Put control plane machines behind the API's load balancers, and take them out
      actions: [elasticloadbalancing:DeregisterTargets, elasticloadbalancing:RegisterTargets]
      resources: ["arn:${partition}:elasticloadbalancing:${region}:${account}:targetgroup/*"]
      phases: [create, run, update]
      source: machine-api
    - use: capa-volume-keys
    - reason: Create the Spot service's own role, the first time that the account uses it
      when: [spot]
      actions: [iam:CreateServiceLinkedRole]
      resources: ["arn:${partition}:iam::${account}:role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot"]
      context: { iam:AWSServiceName: spot.amazonaws.com }
      phases: [create, run, update]
      source: machine-api
      inferred: true
    - reason: Allocate and release dedicated hosts for machines
      when: [dynamic-hosts]
      actions: [ec2:AllocateHosts, ec2:CreateTags, ec2:ReleaseHosts]
      resources: ["arn:${partition}:ec2:${region}:${account}:dedicated-host/*"]
      phases: [create, run, update]
      source: machine-api

  ingress:
    - reason: Point the applications' names at the routers
      actions:
        - elasticloadbalancing:DescribeLoadBalancers
        - route53:ChangeResourceRecordSets
        - route53:ListHostedZones
        - route53:ListTagsForResources
        - tag:GetResources
      resources: ["arn:${partition}:route53:::hostedzone/${hosted-zone}"]
      phases: [create, run, update]
      source: ingress
    - reason: Reach the private zone in the account that shares the VPC
      when: [hosted-zone-role]
      actions: [sts:AssumeRole]
      resources: ["arn:${partition}:iam::*:role/${hosted-zone-role}"]
      phases: [create, run, update]
      source: ingress

  image-registry:
    - reason: Keep the image registry's bucket
      actions:
        - s3:CreateBucket
        - s3:DeleteBucket
        - s3:GetBucketLocation
        - s3:GetBucketPublicAccessBlock
        - s3:GetBucketTagging
        - s3:GetEncryptionConfiguration
        - s3:GetLifecycleConfiguration
        - s3:ListBucket
        - s3:ListBucketMultipartUploads
        - s3:PutBucketPublicAccessBlock
        - s3:PutBucketTagging
        - s3:PutEncryptionConfiguration
        - s3:PutLifecycleConfiguration
      resources: ["arn:${partition}:s3:::${cluster}-*-image-registry-*"]
      phases: [create, run, update]
      source: registry
    - reason: Store and serve images
      actions: [s3:AbortMultipartUpload, s3:DeleteObject, s3:GetObject, s3:ListMultipartUploadParts, s3:PutObject]
      resources: ["arn:${partition}:s3:::${cluster}-*-image-registry-*/*"]
      phases: [run]
      source: registry

  ebs-csi:
    - reason: Follow volumes and snapshots
      actions:
        - ec2:DescribeAvailabilityZones
        - ec2:DescribeInstanceTypes
        - ec2:DescribeInstances
        - ec2:DescribeSnapshots
        - ec2:DescribeTags
        - ec2:DescribeVolumes
        - ec2:DescribeVolumesModifications
      phases: [run]
      source: storage
    - reason: Create, attach, resize and snapshot volumes
      actions:
        - ec2:AttachVolume
        - ec2:CreateSnapshot
        - ec2:CreateTags
        - ec2:CreateVolume
        - ec2:DeleteSnapshot
        - ec2:DeleteTags
        - ec2:DeleteVolume
        - ec2:DetachVolume
        - ec2:ModifyVolume
      resources: ["arn:${partition}:ec2:${region}::snapshot/*", "arn:${partition}:ec2:${region}:${account}:volume/*"]
      phases: [run]
      source: storage
    - reason: Attach volumes to machines, and detach them
      actions: [ec2:AttachVolume, ec2:DetachVolume]
      resources: ["arn:${partition}:ec2:${region}:${account}:instance/*"]
      phases: [run]
      source: storage
    - reason: Clone volumes, lock snapshots and restore them fast
      when: [volume-extras]
      actions: [ec2:CopyVolumes, ec2:DescribeVolumeStatus, ec2:EnableFastSnapshotRestores, ec2:LockSnapshot]
      phases: [run]
      source: storage
    - use: capa-volume-keys
      phases: [run]

  cloud-network:
    - reason: Give nodes their egress addresses
      actions:
        - ec2:AssignPrivateIpAddresses
        - ec2:DescribeInstanceStatus
        - ec2:DescribeInstanceTypes
        - ec2:DescribeInstances
        - ec2:DescribeNetworkInterfaces
        - ec2:DescribeSubnets
        - ec2:UnassignPrivateIpAddresses
      phases: [run]
      source: network
    - reason: Give nodes their IPv6 egress addresses
      when: [dual-stack]
      actions: [ec2:AssignIpv6Addresses, ec2:UnassignIpv6Addresses]
      phases: [run]
      source: network

  machine:
    - reason: Let each node look itself up
      actions: [ec2:DescribeInstances, ec2:DescribeRegions]
      phases: [create, run, update]
      source: roles

  # The installer's own policy grants every Describe action; these are the ones that load balancers take.
  cloud-controller:
    - reason: Find the subnets and security groups for a Service's load balancer
      actions:
        - ec2:DescribeRouteTables
        - ec2:DescribeSecurityGroups
        - ec2:DescribeSubnets
        - ec2:DescribeVpcs
        - elasticloadbalancing:DescribeListeners
        - elasticloadbalancing:DescribeLoadBalancerAttributes
        - elasticloadbalancing:DescribeLoadBalancers
        - elasticloadbalancing:DescribeTargetGroups
        - elasticloadbalancing:DescribeTargetHealth
      phases: [create, run, update]
      source: roles
      inferred: true
    - reason: Open the ports of the routers and other Services
      actions:
        - ec2:AuthorizeSecurityGroupIngress
        - ec2:CreateSecurityGroup
        - ec2:CreateTags
        - ec2:DeleteSecurityGroup
        - ec2:RevokeSecurityGroupIngress
      resources: ["arn:${partition}:ec2:${region}:${account}:security-group/*"]
      phases: [create, run, update]
      source: roles
    - reason: Make those security groups in the VPC
      actions: [ec2:CreateSecurityGroup]
      resources: ["arn:${partition}:ec2:${region}:${account}:vpc/*"]
      phases: [create, run, update]
      source: roles
    - reason: Give the routers and other Services their load balancers
      actions:
        - elasticloadbalancing:AddTags
        - elasticloadbalancing:ApplySecurityGroupsToLoadBalancer
        - elasticloadbalancing:AttachLoadBalancerToSubnets
        - elasticloadbalancing:ConfigureHealthCheck
        - elasticloadbalancing:CreateListener
        - elasticloadbalancing:CreateLoadBalancer
        - elasticloadbalancing:CreateLoadBalancerListeners
        - elasticloadbalancing:CreateLoadBalancerPolicy
        - elasticloadbalancing:CreateTargetGroup
        - elasticloadbalancing:DeleteListener
        - elasticloadbalancing:DeleteLoadBalancer
        - elasticloadbalancing:DeleteLoadBalancerListeners
        - elasticloadbalancing:DeleteTargetGroup
        - elasticloadbalancing:DeregisterInstancesFromLoadBalancer
        - elasticloadbalancing:DeregisterTargets
        - elasticloadbalancing:DetachLoadBalancerFromSubnets
        - elasticloadbalancing:ModifyListener
        - elasticloadbalancing:ModifyLoadBalancerAttributes
        - elasticloadbalancing:ModifyTargetGroup
        - elasticloadbalancing:ModifyTargetGroupAttributes
        - elasticloadbalancing:RegisterInstancesWithLoadBalancer
        - elasticloadbalancing:RegisterTargets
        - elasticloadbalancing:SetLoadBalancerPoliciesForBackendServer
        - elasticloadbalancing:SetLoadBalancerPoliciesOfListener
      resources:
        - arn:${partition}:elasticloadbalancing:${region}:${account}:listener/net/*
        - arn:${partition}:elasticloadbalancing:${region}:${account}:loadbalancer/*
        - arn:${partition}:elasticloadbalancing:${region}:${account}:targetgroup/*
      phases: [create, run, update]
      source: roles
