schema: iamready.needs/v1
name: eks-capabilities
cloud: aws
about: What the creator of a cluster needs to have EKS run ACK, kro or Argo CD
sources:
  eksctl: https://github.com/eksctl-io/eksctl/blob/99984adb6164ece593c0728523b7f497ea61d60e/pkg/actions/capability/creator.go
  handlers: https://github.com/hashicorp/terraform-provider-awscc/tree/f995d4f4139602dbb9044f3108702f2a1837a872/internal/service/cloudformation/schemas
source: handlers
variables:
  cluster: { about: The cluster's name }
  role-prefix: { about: How the names of new roles and instance profiles begin, default: eksctl- }
  capability-role: { about: The name or ARN of a capability's existing role }
  identity-center: { about: The id or ARN of the Identity Center instance that Argo CD signs in with }
features:
  new-capability-role: { about: A role is made for some capability, default: true }
  existing-capability-role: { about: Some capability has an existing role }
  capability-access: { about: Capabilities get access policies of your choice }
  argocd: { about: One of the capabilities is Argo CD }
  argocd-users: { about: Identity Center users or groups are given roles in Argo CD }
needs:
  - reason: Create the capabilities
    actions: [eks:CreateCapability, eks:DescribeCapability, eks:TagResource]
    resources:
      - &cluster arn:${partition}:eks:${region}:${account}:cluster/${cluster}
      - &capabilities arn:${partition}:eks:${region}:${account}:capability/${cluster}/*/*/*
    phases: [create]
  - reason: Give a capability its role
    when: [new-capability-role]
    actions: [iam:GetRole, iam:PassRole]
    resources: ["arn:${partition}:iam::${account}:role/${role-prefix}*"]
    phases: [create]
  - reason: Give a capability its role
    when: [existing-capability-role]
    actions: [iam:GetRole, iam:PassRole]
    resources: ["arn:${partition}:iam::${account}:role/${capability-role}"]
    phases: [create]
  # eksctl hides a failure of the two reads, but only to try them again until it times out.
  - reason: Find a capability's access entry and give it access policies
    when: [capability-access]
    actions: [eks:AssociateAccessPolicy, eks:DescribeAccessEntry, eks:ListAccessEntries]
    resources: [*cluster, "arn:${partition}:eks:${region}:${account}:access-entry/${cluster}/*/*/*/*"]
    phases: [create]
    source: eksctl
  - reason: Change the capabilities
    actions: [eks:DescribeCapability, eks:UpdateCapability]
    resources: [*capabilities]
    phases: [update]
  - reason: Delete the capabilities
    actions: [eks:DeleteCapability, eks:DescribeCapability]
    resources: [*capabilities]
    phases: [delete]

  - reason: Let EKS register Argo CD with Identity Center
    when: [argocd]
    actions:
      - sso:CreateApplication
      - sso:DescribeInstance
      - sso:PutApplicationAccessScope
      - sso:PutApplicationAssignmentConfiguration
      - sso:PutApplicationAuthenticationMethod
      - sso:PutApplicationGrant
    resources:
      - &applications arn:${partition}:sso::${account}:application/*/*
      - arn:${partition}:sso:::instance/${identity-center}
      - arn:${partition}:sso::aws:applicationProvider/*
    phases: [create]
    inferred: true
  - reason: Let users and groups sign in to Argo CD
    when: [argocd, argocd-users]
    actions: [sso:CreateApplicationAssignment]
    resources: [*applications]
    phases: [create]
    source: https://github.com/ministryofjustice/modernisation-platform-environments/pull/18225
  - reason: Take Argo CD away from its users and groups
    when: [argocd, argocd-users]
    actions: [sso:DeleteApplicationAssignment, sso:ListApplicationAssignments]
    resources: [*applications]
    phases: [delete]
    inferred: true
  - reason: Remove Argo CD from Identity Center
    when: [argocd]
    actions: [sso:DeleteApplication]
    resources: [*applications]
    phases: [delete]
    inferred: true
