schema: iamready.needs/v1
name: eks-karpenter
cloud: aws
about: The roles, policy and queue that eksctl makes when it installs Karpenter
sources:
  stack: https://github.com/eksctl-io/eksctl/blob/99984adb6164ece593c0728523b7f497ea61d60e/pkg/cfn/builder/karpenter.go
  install: https://github.com/eksctl-io/eksctl/blob/99984adb6164ece593c0728523b7f497ea61d60e/pkg/actions/karpenter/create.go
  subnets: https://github.com/eksctl-io/eksctl/blob/99984adb6164ece593c0728523b7f497ea61d60e/pkg/actions/karpenter/tasks.go
  handlers: https://github.com/hashicorp/terraform-provider-awscc/tree/f995d4f4139602dbb9044f3108702f2a1837a872/internal/service/cloudformation/schemas
source: handlers
variables:
  cluster: { about: The cluster's name }
  role-prefix: { about: How the names of new roles and instance profiles begin, default: eksctl- }
  karpenter-profile: { about: The name of the new instance profile for Karpenter's nodes }
features:
  karpenter-queue: { about: Karpenter gets a queue for Spot interruptions }
needs:
  - reason: Create the roles of Karpenter and its nodes
    actions: [iam:AttachRolePolicy, iam:CreateRole, iam:GetRole, iam:TagRole]
    resources: &roles
      - &node-role arn:${partition}:iam::${account}:role/eksctl-KarpenterNodeRole-${cluster}
      - arn:${partition}:iam::${account}:role/eksctl-${cluster}-iamservice-role
    phases: [create]
    source: install
  - reason: Create Karpenter's policy
    actions: [iam:CreatePolicy]
    resources: &policy ["arn:${partition}:iam::${account}:policy/eksctl-KarpenterControllerPolicy-${cluster}"]
    phases: [create]
    source: stack
  - reason: Create the instance profile of Karpenter's nodes
    actions: [iam:AddRoleToInstanceProfile, iam:CreateInstanceProfile, iam:GetInstanceProfile]
    resources: &profile
      - arn:${partition}:iam::${account}:instance-profile/${karpenter-profile|eksctl-KarpenterNodeInstanceProfile-${cluster}}
    phases: [create]
  - reason: Put the role of Karpenter's nodes in their instance profile
    actions: [iam:PassRole]
    resources: [*node-role]
    context: { iam:PassedToService: ec2.amazonaws.com }
    phases: [create]
  - reason: Mark the subnets as the cluster's, even in an existing VPC
    actions: [ec2:CreateTags]
    resources: ["arn:${partition}:ec2:${region}:${account}:subnet/*"]
    phases: [create]
    source: subnets
  - reason: Delete the roles of Karpenter and its nodes
    actions: [iam:DeleteRole, iam:DetachRolePolicy]
    resources: *roles
    phases: [delete]
  - reason: Delete Karpenter's policy
    actions: [iam:DeletePolicy, iam:GetPolicy, iam:ListPolicyVersions]
    resources: *policy
    phases: [delete]
  - reason: Delete the instance profile of Karpenter's nodes
    actions: [iam:DeleteInstanceProfile, iam:RemoveRoleFromInstanceProfile]
    resources: *profile
    phases: [delete]

  - reason: Create the interruption queue and let EventBridge write to it
    when: [karpenter-queue]
    actions: [sqs:CreateQueue, sqs:GetQueueAttributes, sqs:SetQueueAttributes, sqs:TagQueue]
    resources: &queue ["arn:${partition}:sqs:${region}:${account}:${cluster}"]
    phases: [create]
  # CloudFormation names the rules after their stack, as it does roles.
  - reason: Send interruptions to the queue
    when: [karpenter-queue]
    actions: [events:DescribeRule, events:PutRule, events:PutTargets, events:TagResource]
    resources: &rules ["arn:${partition}:events:${region}:${account}:rule/${role-prefix}*"]
    phases: [create]
  - reason: Delete the interruption queue
    when: [karpenter-queue]
    actions: [sqs:DeleteQueue, sqs:GetQueueAttributes, sqs:SetQueueAttributes]
    resources: *queue
    phases: [delete]
  - reason: Delete the interruption rules
    when: [karpenter-queue]
    actions: [events:DeleteRule, events:DescribeRule, events:RemoveTargets]
    resources: *rules
    phases: [delete]
