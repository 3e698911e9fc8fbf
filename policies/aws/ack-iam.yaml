# Controllers are often allowed to create only roles and users that carry a given permissions boundary, so these needs
# say which boundary each request carries.
schema: iamready.workload/v1
name: ack-iam
cloud: aws
about: The ACK controller for IAM
sources:
  controller: https://github.com/aws-controllers-k8s/iam-controller/tree/1bb7fc9fd927620ea0dd9b0b5aaa10d8e139128f/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
features:
  remove-boundary:
    about: A role or user is to lose its permissions boundary
documents:
  chart/iam-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-iam-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=iam-chart

sets:
  role-with-boundary:
    - reason: Create the role within its permissions boundary
      actions: [iam:CreateRole]
      resources: &role ["arn:${partition}:iam::${account}:role${spec.path|/}${spec.name}"]
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [create]
    - reason: Attach its managed policies
      if_field: [spec.policies, spec.policyRefs]
      actions: [iam:AttachRolePolicy]
      resources: *role
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [create, update]
    - reason: Detach its managed policies
      if_field: [spec.policies, spec.policyRefs]
      actions: [iam:DetachRolePolicy]
      resources: *role
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [update, delete]
    - reason: Write its inline policies
      if_field: [spec.inlinePolicies]
      actions: [iam:PutRolePolicy]
      resources: *role
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [create, update]
    - reason: Remove its inline policies
      if_field: [spec.inlinePolicies]
      actions: [iam:DeleteRolePolicy]
      resources: *role
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [update, delete]
    - reason: Change its permissions boundary
      actions: [iam:PutRolePermissionsBoundary]
      resources: *role
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [update]
  role-without-boundary:
    - reason: Create the role
      actions: [iam:CreateRole]
      resources: *role
      context: { iam:PermissionsBoundary: null }
      phases: [create]
    - reason: Attach its managed policies
      if_field: [spec.policies, spec.policyRefs]
      actions: [iam:AttachRolePolicy]
      resources: *role
      context: { iam:PermissionsBoundary: null }
      phases: [create, update]
    - reason: Detach its managed policies
      if_field: [spec.policies, spec.policyRefs]
      actions: [iam:DetachRolePolicy]
      resources: *role
      context: { iam:PermissionsBoundary: null }
      phases: [update, delete]
    - reason: Write its inline policies
      if_field: [spec.inlinePolicies]
      actions: [iam:PutRolePolicy]
      resources: *role
      context: { iam:PermissionsBoundary: null }
      phases: [create, update]
    - reason: Remove its inline policies
      if_field: [spec.inlinePolicies]
      actions: [iam:DeleteRolePolicy]
      resources: *role
      context: { iam:PermissionsBoundary: null }
      phases: [update, delete]
  user-with-boundary:
    - reason: Create the user within its permissions boundary
      actions: [iam:CreateUser]
      resources: &user ["arn:${partition}:iam::${account}:user${spec.path|/}${spec.name}"]
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [create]
    - reason: Attach its managed policies
      if_field: [spec.policies, spec.policyRefs]
      actions: [iam:AttachUserPolicy]
      resources: *user
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [create, update]
    - reason: Detach its managed policies
      if_field: [spec.policies, spec.policyRefs]
      actions: [iam:DetachUserPolicy]
      resources: *user
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [update, delete]
    - reason: Write its inline policies
      if_field: [spec.inlinePolicies]
      actions: [iam:PutUserPolicy]
      resources: *user
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [create, update]
    - reason: Remove its inline policies
      if_field: [spec.inlinePolicies]
      actions: [iam:DeleteUserPolicy]
      resources: *user
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [update, delete]
    - reason: Change its permissions boundary
      actions: [iam:PutUserPermissionsBoundary]
      resources: *user
      context: { iam:PermissionsBoundary: "${spec.permissionsBoundary}" }
      phases: [update]
  user-without-boundary:
    - reason: Create the user
      actions: [iam:CreateUser]
      resources: *user
      context: { iam:PermissionsBoundary: null }
      phases: [create]
    - reason: Attach its managed policies
      if_field: [spec.policies, spec.policyRefs]
      actions: [iam:AttachUserPolicy]
      resources: *user
      context: { iam:PermissionsBoundary: null }
      phases: [create, update]
    - reason: Detach its managed policies
      if_field: [spec.policies, spec.policyRefs]
      actions: [iam:DetachUserPolicy]
      resources: *user
      context: { iam:PermissionsBoundary: null }
      phases: [update, delete]
    - reason: Write its inline policies
      if_field: [spec.inlinePolicies]
      actions: [iam:PutUserPolicy]
      resources: *user
      context: { iam:PermissionsBoundary: null }
      phases: [create, update]
    - reason: Remove its inline policies
      if_field: [spec.inlinePolicies]
      actions: [iam:DeleteUserPolicy]
      resources: *user
      context: { iam:PermissionsBoundary: null }
      phases: [update, delete]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      iam.services.k8s.aws/Role:
        requests: [{ actions: [iam:CreateRole], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the role on every reconcile
            actions: [iam:GetRole, iam:ListAttachedRolePolicies, iam:ListRolePolicies, iam:ListRoleTags]
            resources: *role
          - reason: Read its inline policies
            if_field: [spec.inlinePolicies]
            actions: [iam:GetRolePolicy]
            resources: *role
          - use: role-with-boundary
            if_field: [spec.permissionsBoundary, spec.permissionsBoundaryRef]
          - use: role-without-boundary
            unless_field: [spec.permissionsBoundary, spec.permissionsBoundaryRef]
          - reason: Tag the new role; the controller always adds tags of its own
            actions: [iam:TagRole]
            resources: *role
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the role's tags up to date
            actions: [iam:TagRole, iam:UntagRole]
            resources: *role
            phases: [update]
          - reason: Remove a permissions boundary that the manifest no longer names
            when: [remove-boundary]
            actions: [iam:DeleteRolePermissionsBoundary]
            resources: *role
            phases: [update]
          - reason: Change who may assume the role
            actions: [iam:UpdateAssumeRolePolicy]
            resources: *role
            phases: [update]
          - reason: Change the role
            actions: [iam:UpdateRole]
            resources: *role
            phases: [update]
          - reason: Delete the role
            actions: [iam:DeleteRole]
            resources: *role
            phases: [delete]

      iam.services.k8s.aws/User:
        requests: [{ actions: [iam:CreateUser], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the user on every reconcile
            actions: [iam:GetUser, iam:ListAttachedUserPolicies, iam:ListUserPolicies, iam:ListUserTags]
            resources: *user
          - reason: Read its inline policies
            if_field: [spec.inlinePolicies]
            actions: [iam:GetUserPolicy]
            resources: *user
          - use: user-with-boundary
            if_field: [spec.permissionsBoundary, spec.permissionsBoundaryRef]
          - use: user-without-boundary
            unless_field: [spec.permissionsBoundary, spec.permissionsBoundaryRef]
          - reason: Tag the new user; the controller always adds tags of its own
            actions: [iam:TagUser]
            resources: *user
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the user's tags up to date
            actions: [iam:TagUser, iam:UntagUser]
            resources: *user
            phases: [update]
          - reason: Remove a permissions boundary that the manifest no longer names
            when: [remove-boundary]
            actions: [iam:DeleteUserPermissionsBoundary]
            resources: *user
            phases: [update]
          - reason: Change the user
            actions: [iam:UpdateUser]
            resources: *user
            phases: [update]
          - reason: Delete the user
            actions: [iam:DeleteUser]
            resources: *user
            phases: [delete]

      iam.services.k8s.aws/Group:
        fields_unseen: true
        needs:
          - reason: Read the group on every reconcile
            actions: [iam:GetGroup, iam:ListAttachedGroupPolicies, iam:ListGroupPolicies]
            resources: &group ["arn:${partition}:iam::${account}:group${spec.path|/}${spec.name}"]
          - reason: Read its inline policies
            if_field: [spec.inlinePolicies]
            actions: [iam:GetGroupPolicy]
            resources: *group
          - reason: Create the group
            actions: [iam:CreateGroup]
            resources: *group
            phases: [create]
          - reason: Attach its managed policies
            if_field: [spec.policies, spec.policyRefs]
            actions: [iam:AttachGroupPolicy]
            resources: *group
            phases: [create, update]
          - reason: Detach its managed policies
            if_field: [spec.policies, spec.policyRefs]
            actions: [iam:DetachGroupPolicy]
            resources: *group
            phases: [update, delete]
          - reason: Write its inline policies
            if_field: [spec.inlinePolicies]
            actions: [iam:PutGroupPolicy]
            resources: *group
            phases: [create, update]
          - reason: Remove its inline policies
            if_field: [spec.inlinePolicies]
            actions: [iam:DeleteGroupPolicy]
            resources: *group
            phases: [update, delete]
          - reason: Change the group
            actions: [iam:UpdateGroup]
            resources: *group
            phases: [update]
          - reason: Delete the group
            actions: [iam:DeleteGroup]
            resources: *group
            phases: [delete]

      iam.services.k8s.aws/Policy:
        requests: [{ actions: [iam:CreatePolicy], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the policy on every reconcile
            actions: [iam:GetPolicy, iam:GetPolicyVersion]
            resources: &policy ["arn:${partition}:iam::${account}:policy${spec.path|/}${spec.name}"]
          - reason: Create the policy
            actions: [iam:CreatePolicy]
            resources: *policy
            phases: [create]
          - reason: Tag the new policy; the controller always adds tags of its own
            actions: [iam:TagPolicy]
            resources: *policy
            phases: [create]
            source: controller
            inferred: true
          - reason: Keep the policy's tags up to date
            actions: [iam:TagPolicy, iam:UntagPolicy]
            resources: *policy
            phases: [update]
          - reason: Change the policy's document
            actions: [iam:CreatePolicyVersion]
            resources: *policy
            phases: [update]
          - reason: Clear out the policy's old versions
            actions: [iam:DeletePolicyVersion, iam:ListPolicyVersions]
            resources: *policy
            phases: [update, delete]
          - reason: Delete the policy
            actions: [iam:DeletePolicy]
            resources: *policy
            phases: [delete]

      iam.services.k8s.aws/InstanceProfile:
        requests: [{ actions: [iam:CreateInstanceProfile], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the instance profile on every reconcile
            actions: [iam:GetInstanceProfile]
            resources: &instance-profile ["arn:${partition}:iam::${account}:instance-profile${spec.path|/}${spec.name}"]
          - reason: Create the instance profile
            actions: [iam:CreateInstanceProfile]
            resources: *instance-profile
            phases: [create]
          - reason: Tag the new instance profile; the controller always adds tags of its own
            actions: [iam:TagInstanceProfile]
            resources: *instance-profile
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the instance profile's tags up to date
            actions: [iam:TagInstanceProfile, iam:UntagInstanceProfile]
            resources: *instance-profile
            phases: [update]
          - reason: Delete the instance profile
            actions: [iam:DeleteInstanceProfile]
            resources: *instance-profile
            phases: [delete]
          - reason: Put the role in the profile
            if_field: [spec.role, spec.roleRef]
            actions: [iam:AddRoleToInstanceProfile]
            resources: *instance-profile
            phases: [create, update]
          - reason: Give EC2 the role in the profile
            if_field: [spec.role, spec.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.role}"]
            context: { iam:PassedToService: ec2.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Take the role out of the profile
            if_field: [spec.role, spec.roleRef]
            actions: [iam:RemoveRoleFromInstanceProfile]
            resources: *instance-profile
            phases: [update, delete]

      iam.services.k8s.aws/OpenIDConnectProvider:
        requests: [{ actions: [iam:CreateOpenIDConnectProvider], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the OIDC provider on every reconcile
            actions: [iam:GetOpenIDConnectProvider, iam:ListOpenIDConnectProviderTags]
            resources: &oidc-provider ["arn:${partition}:iam::${account}:oidc-provider/*"]
          - reason: Create the OIDC provider
            actions: [iam:CreateOpenIDConnectProvider]
            resources: *oidc-provider
            phases: [create]
          - reason: Tag the new OIDC provider; the controller always adds tags of its own
            actions: [iam:TagOpenIDConnectProvider]
            resources: *oidc-provider
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the OIDC provider's tags up to date
            actions: [iam:TagOpenIDConnectProvider, iam:UntagOpenIDConnectProvider]
            resources: *oidc-provider
            phases: [update]
          - reason: Change the OIDC provider
            actions:
              - iam:AddClientIDToOpenIDConnectProvider
              - iam:RemoveClientIDFromOpenIDConnectProvider
              - iam:UpdateOpenIDConnectProviderThumbprint
            resources: *oidc-provider
            phases: [update]
          - reason: Delete the OIDC provider
            actions: [iam:DeleteOpenIDConnectProvider]
            resources: *oidc-provider
            phases: [delete]

      iam.services.k8s.aws/ServiceLinkedRole:
        fields_unseen: true
        needs:
          - reason: Read the service-linked role on every reconcile
            actions: [iam:GetRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/${spec.awsServiceName}/*"]
          - reason: Create the service-linked role
            actions: [iam:CreateServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/${spec.awsServiceName}/*"]
            context: { iam:AWSServiceName: "${spec.awsServiceName}" }
            phases: [create]
          - reason: Change the service-linked role
            actions: [iam:UpdateRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/${spec.awsServiceName}/*"]
            phases: [update]
          - reason: Delete the service-linked role
            actions: [iam:DeleteServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/${spec.awsServiceName}/*"]
            phases: [delete]
