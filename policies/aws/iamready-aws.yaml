schema: iamready.workload/v1
name: iamready-aws
cloud: aws
about: iamready itself, checking an AWS account live
sources:
  calls: https://docs.aws.amazon.com/IAM/latest/UserGuide/access_policies_testing-policies.html
source: calls
variables:
  assume-role: { about: The role that --assume-role names }
features:
  simulate: { about: Ask AWS's policy simulator, default: true }
  read-policies: { about: Read the principals' policies, default: true }
  read-resource-policies: { about: "Read the policies of the keys, buckets, repositories, secrets and queues that needs name", default: true }
  read-clusters: { about: "Read an EKS cluster, for --var cluster=NAME" }
  organization: { about: "Check other accounts, with --accounts" }
  read-scps:
    about: Read service and resource control policies, which only the management account and delegated administrators can
identities:
  caller:
    about: Whoever runs iamready
    principal: self
    needs:
      - reason: Find out who is signed in
        actions: [sts:GetCallerIdentity]
      - reason: Find each principal's path, tags and boundary
        actions: [iam:GetRole, iam:GetUser]
      - reason: Ask the simulator
        when: [simulate]
        actions: [iam:SimulatePrincipalPolicy]
        resources:
          - arn:${partition}:iam::${account}:role/*
          - arn:${partition}:iam::${account}:user/*
      - reason: Read a role's policies
        when: [read-policies]
        actions: [iam:GetRolePolicy, iam:ListAttachedRolePolicies, iam:ListRolePolicies]
      - reason: Read a user's policies
        when: [read-policies]
        actions: [iam:GetUserPolicy, iam:ListAttachedUserPolicies, iam:ListGroupsForUser, iam:ListUserPolicies]
      - reason: Read the policies of a user's groups
        when: [read-policies]
        actions: [iam:GetGroupPolicy, iam:ListAttachedGroupPolicies, iam:ListGroupPolicies]
      - reason: Read managed policies
        when: [read-policies]
        actions: [iam:GetPolicy, iam:GetPolicyVersion]
        resources:
          - arn:${partition}:iam::${account}:policy/*
          - arn:${partition}:iam::aws:policy/*
      - reason: See whether a role can be assumed the way that its workload runs
        when: [read-policies]
        actions: [iam:GetOpenIDConnectProvider, iam:ListInstanceProfilesForRole]
      - reason: Read the policy of a resource that a need names
        when: [read-resource-policies]
        actions:
          - ecr:GetRepositoryPolicy
          - kms:DescribeKey
          - kms:GetKeyPolicy
          - kms:ListGrants
          - s3:GetBucketPolicy
          - secretsmanager:GetResourcePolicy
          - sqs:GetQueueAttributes
          - sqs:GetQueueUrl
        resources:
          - arn:${partition}:ecr:*:*:repository/*
          - arn:${partition}:kms:*:*:key/*
          - arn:${partition}:s3:::*
          - arn:${partition}:secretsmanager:*:*:secret:*
          - arn:${partition}:sqs:*:*:*
      - reason: Find the account's default key for EBS
        when: [read-resource-policies]
        actions: [ec2:GetEbsDefaultKmsKeyId, ec2:GetEbsEncryptionByDefault]
      - reason: Read a cluster's issuer, Pod Identity associations and access entries
        when: [read-clusters]
        actions:
          - eks:DescribeCluster
          - eks:DescribePodIdentityAssociation
          - eks:ListAccessEntries
          - eks:ListPodIdentityAssociations
      - reason: List the organization's accounts
        when: [organization]
        actions: [organizations:ListAccounts]
      - reason: List the accounts of a unit
        when: [organization]
        actions: [organizations:ListAccountsForParent, organizations:ListOrganizationalUnitsForParent]
        resources: ["arn:${partition}:organizations::*:ou/o-*/ou-*", "arn:${partition}:organizations::*:root/o-*/r-*"]
      - reason: Enter each account
        when: [organization]
        actions: [sts:AssumeRole]
        resources: ["arn:${partition}:iam::*:role/${assume-role}"]
      - reason: Find out whether service control policies apply
        when: [read-policies]
        actions: [organizations:DescribeOrganization]
      - reason: Read service and resource control policies
        when_any: [read-scps, organization]
        actions: [organizations:DescribePolicy, organizations:ListParents, organizations:ListPoliciesForTarget]
        resources:
          - arn:${partition}:organizations::*:account/o-*/*
          - arn:${partition}:organizations::*:ou/o-*/ou-*
          - arn:${partition}:organizations::*:root/o-*/r-*
          - arn:${partition}:organizations::*:policy/o-*/service_control_policy/p-*
          - arn:${partition}:organizations::aws:policy/service_control_policy/p-*
          - arn:${partition}:organizations::*:policy/o-*/resource_control_policy/p-*
          - arn:${partition}:organizations::aws:policy/resource_control_policy/p-*
