schema: iamready.needs/v1
name: terraform-iam
cloud: aws
about: What Terraform's IAM resources need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/iam
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: provider

sets:
  new-role-boundary:
    - reason: Set the role's permissions boundary
      if_field: [changed.permissions_boundary]
      actions: [iam:PutRolePermissionsBoundary]
      context: { iam:PermissionsBoundary: "${values.permissions_boundary}" }
      phases: [update]
  new-user-boundary:
    - reason: Set the user's permissions boundary
      if_field: [changed.permissions_boundary]
      actions: [iam:PutUserPermissionsBoundary]
      context: { iam:PermissionsBoundary: "${values.permissions_boundary}" }
      phases: [update]
  other-role:
    - reason: Put the new role in the profile
      if_field: [changed.role]
      actions: [iam:AddRoleToInstanceProfile]
      resources: ["${self.arn|arn:${partition}:iam::${account}:instance-profile${self.path}${self.name}}"]
      phases: [update]
  new-role:
    - reason: Give EC2 the role in the profile
      if_field: [changed.role]
      actions: [iam:PassRole]
      resources: ["arn:${partition}:iam::${account}:role${linked.role.path|/}${values.role}"]
      context: { iam:PassedToService: "ec2.${dns-suffix}" }
      phases: [update]
      source: handlers
      inferred: true

# A role, user or group that is not in the plan is taken to have the path `/`.
types:
  aws_iam_role:
    name_from: name
    resources: ["arn:${partition}:iam::${account}:role${self.path}${self.name}"]
    requests:
      - actions: [iam:CreateRole, iam:DeleteRole, iam:DeleteRolePolicy, iam:DetachRolePolicy, iam:PutRolePolicy]
        context: { iam:PermissionsBoundary: { from: values.permissions_boundary, otherwise: absent } }
      - actions: [iam:AttachRolePolicy]
        context:
          iam:PermissionsBoundary: { from: values.permissions_boundary, otherwise: absent }
          iam:PolicyARN: { from: values.managed_policy_arns, otherwise: unknown }
    needs:
      - reason: Tag the new role
        if_field: [values.tags_all]
        actions: [iam:TagRole]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true
      - use: new-role-boundary
        if_field: [values.permissions_boundary]
      - reason: Remove the role's permissions boundary
        if_field: [changed.permissions_boundary]
        unless_field: [values.permissions_boundary]
        actions: [iam:DeleteRolePermissionsBoundary]
        phases: [update]
      - reason: Remove the role's inline policies
        if_field: [values.force_detach_policies=true, values.inline_policy]
        actions: [iam:DeleteRolePolicy]
        phases: [delete]
        possible: true
      - reason: Change the role's trust policy
        if_field: [changed.assume_role_policy]
        actions: [iam:UpdateAssumeRolePolicy]
        phases: [update]
      - reason: Change how long the role's sessions last
        if_field: [changed.max_session_duration]
        actions: [iam:UpdateRole]
        phases: [update]
      - reason: Change the role's description
        if_field: [changed.description]
        actions: [iam:UpdateRoleDescription]
        phases: [update]
      - reason: Attach its managed policies
        if_field: [values.managed_policy_arns]
        actions: [iam:AttachRolePolicy]
        phases: [create]
        inferred: true
      - reason: Write its inline policies
        if_field: [values.inline_policy.policy]
        actions: [iam:PutRolePolicy]
        phases: [create]
        inferred: true

  aws_iam_user:
    name_from: name
    resources: ["arn:${partition}:iam::${account}:user${self.path}${self.name}"]
    requests:
      - actions: [iam:CreateUser]
        context: { iam:PermissionsBoundary: { from: values.permissions_boundary, otherwise: absent } }
    needs:
      - reason: Tag the new user
        if_field: [values.tags_all]
        actions: [iam:TagUser]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true
      - use: new-user-boundary
        if_field: [values.permissions_boundary]
      - reason: Remove the user's permissions boundary
        if_field: [changed.permissions_boundary]
        unless_field: [values.permissions_boundary]
        actions: [iam:DeleteUserPermissionsBoundary]
        phases: [update]
      - reason: Rename or move the user
        if_field: [changed.name, changed.path]
        actions: [iam:UpdateUser]
        phases: [update]
        inferred: true

  aws_iam_group:
    name_from: name
    resources: ["arn:${partition}:iam::${account}:group${self.path}${self.name}"]
    needs:
      - reason: Rename or move the group
        if_field: [changed.name, changed.path]
        actions: [iam:UpdateGroup]
        phases: [update]
        inferred: true

  aws_iam_role_policy:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:role${linked.role.path|/}${values.role}"]
    requests:
      - if_field: [linked.role]
        actions: [iam:DeleteRolePolicy, iam:PutRolePolicy]
        context: { iam:PermissionsBoundary: { from: linked.role.permissions_boundary, otherwise: absent } }
    needs:
      - reason: Change the policy
        if_field: [self.changed]
        actions: [iam:PutRolePolicy]
        phases: [update]
        inferred: true

  aws_iam_role_policy_attachment:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:role${linked.role.path|/}${values.role}"]
    requests:
      - if_field: [linked.role]
        actions: [iam:AttachRolePolicy, iam:DetachRolePolicy]
        context: { iam:PermissionsBoundary: { from: linked.role.permissions_boundary, otherwise: absent } }
    needs:
      - reason: Attach the policy to the role
        actions: [iam:AttachRolePolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [create]
      - reason: Detach the policy from the role
        actions: [iam:DetachRolePolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [delete]

  aws_iam_user_policy:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:user${linked.user.path|/}${values.user}"]
    requests:
      - if_field: [linked.user]
        actions: [iam:DeleteUserPolicy, iam:PutUserPolicy]
        context: { iam:PermissionsBoundary: { from: linked.user.permissions_boundary, otherwise: absent } }
    needs:
      - reason: Change the policy
        if_field: [self.changed]
        actions: [iam:PutUserPolicy]
        phases: [update]
        inferred: true

  aws_iam_user_policy_attachment:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:user${linked.user.path|/}${values.user}"]
    requests:
      - if_field: [linked.user]
        actions: [iam:AttachUserPolicy, iam:DetachUserPolicy]
        context: { iam:PermissionsBoundary: { from: linked.user.permissions_boundary, otherwise: absent } }
    needs:
      - reason: Attach the policy to the user
        actions: [iam:AttachUserPolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [create]
      - reason: Detach the policy from the user
        actions: [iam:DetachUserPolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [delete]

  aws_iam_group_policy:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:group${linked.group.path|/}${values.group}"]
    needs:
      - reason: Change the policy
        if_field: [self.changed]
        actions: [iam:PutGroupPolicy]
        phases: [update]
        inferred: true

  aws_iam_group_policy_attachment:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:group${linked.group.path|/}${values.group}"]
    needs:
      - reason: Attach the policy to the group
        actions: [iam:AttachGroupPolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [create]
      - reason: Detach the policy from the group
        actions: [iam:DetachGroupPolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [delete]

  aws_iam_role_policies_exclusive:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:role${linked.role_name.path|/}${values.role_name}"]

  aws_iam_role_policy_attachments_exclusive:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:role${linked.role_name.path|/}${values.role_name}"]

  aws_iam_policy_attachment:
    borrowed: true
    resources:
      - "arn:${partition}:iam::${account}:policy/${values.policy_arn}"
      - "arn:${partition}:iam::${account}:role${linked.roles.path|/}${values.roles}"
      - "arn:${partition}:iam::${account}:user${linked.users.path|/}${values.users}"
      - "arn:${partition}:iam::${account}:group${linked.groups.path|/}${values.groups}"
    needs:
      - reason: Attach the policy to roles
        if_field: [values.roles]
        actions: [iam:AttachRolePolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [create]
      - reason: Detach the policy from roles
        if_field: [values.roles]
        actions: [iam:DetachRolePolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [delete]
      - reason: Attach the policy to users
        if_field: [values.users]
        actions: [iam:AttachUserPolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [create]
      - reason: Detach the policy from users
        if_field: [values.users]
        actions: [iam:DetachUserPolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [delete]
      - reason: Attach the policy to groups
        if_field: [values.groups]
        actions: [iam:AttachGroupPolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [create]
      - reason: Detach the policy from groups
        if_field: [values.groups]
        actions: [iam:DetachGroupPolicy]
        context: { iam:PolicyARN: "${values.policy_arn}" }
        phases: [delete]

  aws_iam_user_group_membership:
    borrowed: true
    resources:
      - "arn:${partition}:iam::${account}:user${linked.user.path|/}${values.user}"
      - "arn:${partition}:iam::${account}:group${linked.groups.path|/}${values.groups}"

  aws_iam_access_key:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:user${linked.user.path|/}${values.user}"]

  aws_iam_policy:
    name_from: name
    resources: ["arn:${partition}:iam::${account}:policy${self.path}${self.name}"]
    needs:
      - reason: Tag the new policy
        if_field: [values.tags_all]
        actions: [iam:TagPolicy]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true
      - reason: Make a new version of the policy
        if_field: [changed.policy]
        actions: [iam:CreatePolicyVersion, iam:ListPolicyVersions]
        phases: [update]
      - reason: Apply any other change
        if_field: [self.changed]
        actions: [iam:CreatePolicyVersion, iam:ListPolicyVersions]
        phases: [update]
        possible: true

  aws_iam_instance_profile:
    name_from: name
    resources:
      - "arn:${partition}:iam::${account}:instance-profile${self.path}${self.name}"
      - "arn:${partition}:iam::${account}:role${linked.role.path|/}${values.role}"
    needs:
      - reason: Tag the new instance profile
        if_field: [values.tags_all]
        actions: [iam:TagInstanceProfile]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true
      - reason: Give EC2 the role in the profile
        if_field: [values.role]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role${linked.role.path|/}${values.role}"]
        context: { iam:PassedToService: "ec2.${dns-suffix}" }
        phases: [create]
        source: handlers
        inferred: true
      - use: new-role
        if_field: [values.role]
      - reason: Put the role in the profile
        if_field: [values.role]
        actions: [iam:AddRoleToInstanceProfile]
        phases: [create]
      - use: other-role
        if_field: [values.role]

  aws_iam_openid_connect_provider:
    resources: ["arn:${partition}:iam::${account}:oidc-provider/*"]
    needs:
      - reason: Tag the new OIDC provider
        if_field: [values.tags_all]
        actions: [iam:TagOpenIDConnectProvider]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true

  aws_iam_saml_provider:
    resources: ["arn:${partition}:iam::${account}:saml-provider/${values.name}"]
    needs:
      - reason: Tag the new SAML provider
        if_field: [values.tags_all]
        actions: [iam:TagSAMLProvider]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true

  aws_iam_service_linked_role:
    resources: ["arn:${partition}:iam::${account}:role/aws-service-role/${values.aws_service_name}/*"]
    needs:
      - reason: Create the service-linked role
        actions: [iam:CreateServiceLinkedRole]
        context: { iam:AWSServiceName: "${values.aws_service_name}" }
        phases: [create]

  data.aws_iam_role:
    resources: ["arn:${partition}:iam::${account}:role${values.arn|${values.path|/${values.path}}${values.name}}"]

  data.aws_iam_instance_profile:
    resources: ["arn:${partition}:iam::${account}:instance-profile${values.arn|${values.path|/${values.path}}${values.name}}"]

  data.aws_iam_policy:
    resources: ["arn:${partition}:iam::${account}:policy/${values.arn}"]

  data.aws_iam_openid_connect_provider:
    resources: ["arn:${partition}:iam::${account}:oidc-provider/${values.arn}"]

  data.aws_iam_session_context:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:role/*"]
    needs:
      - reason: Look up the role behind a session
        unless_field: [values.arn=*:iam::*]
        actions: [iam:GetRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.issuer_arn}"]
        phases: [run]
        possible: true
        inferred: true
