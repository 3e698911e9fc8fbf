schema: iamready.needs/v1
name: capa-nodes
cloud: aws
about: What every machine of a Cluster API cluster does
source: https://github.com/kubernetes-sigs/cluster-api-provider-aws/tree/v2.11.1/cmd/clusterawsadm/cloudformation/bootstrap
features:
  bootstrap-store: { about: "Machines fetch their bootstrap data from a secret store, as they do without Ignition", default: true }
  ssm-backend: { about: Bootstrap data is kept in Parameter Store instead of Secrets Manager }
needs:
  - reason: Fetch the machine's bootstrap data, then erase it
    when: [bootstrap-store]
    unless: [ssm-backend]
    actions: [secretsmanager:DeleteSecret, secretsmanager:GetSecretValue]
    resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:aws.cluster.x-k8s.io/*"]
    phases: [create, run, update]
  - reason: Fetch the machine's bootstrap data, then erase it
    when: [ssm-backend, bootstrap-store]
    actions: [ssm:DeleteParameter, ssm:GetParameter]
    resources: ["arn:${partition}:ssm:${region}:${account}:parameter/cluster.x-k8s.io/*"]
    phases: [create, run, update]
  - reason: Learn the node's name and addresses
    actions: [ec2:DescribeInstances]
  - reason: Pull container images from ECR
    actions: [ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:GetAuthorizationToken, ecr:GetDownloadUrlForLayer]
    resources: ["arn:${partition}:ecr:${region}:${account}:repository/*"]
    phases: [create, run, update]
  - reason: Let operators open a shell through Session Manager
    actions:
      - s3:GetEncryptionConfiguration
      - ssm:UpdateInstanceInformation
      - ssmmessages:CreateControlChannel
      - ssmmessages:CreateDataChannel
      - ssmmessages:OpenControlChannel
      - ssmmessages:OpenDataChannel
    resources: ["arn:${partition}:ec2:${region}:${account}:instance/*", "arn:${partition}:s3:::*"]
    phases: [run]
