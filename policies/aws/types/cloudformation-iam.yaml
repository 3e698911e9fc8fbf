schema: iamready.needs/v1
name: cloudformation-iam
cloud: aws
about: What CloudFormation's IAM resources need, beyond the generated table
sources:
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: handlers

# A role, user or group is taken to have the path `/`, unless the template gives it another.
types:
  "AWS::IAM::Role":
    name_from: RoleName
    resources: ["arn:${partition}:iam::${account}:role${self.path}${self.name}"]
    requests:
      - actions: [iam:CreateRole, iam:PutRolePolicy]
        context: { iam:PermissionsBoundary: { from: values.PermissionsBoundary, otherwise: absent } }
      - actions: [iam:AttachRolePolicy]
        context:
          iam:PermissionsBoundary: { from: values.PermissionsBoundary, otherwise: absent }
          iam:PolicyARN: { from: values.ManagedPolicyArns, otherwise: unknown }
    needs:
      - reason: Tag the new role
        if_field: [values.Tags]
        actions: [iam:TagRole]
        phases: [create]
        tagged: true
        inferred: true
      - reason: Attach its managed policies
        if_field: [values.ManagedPolicyArns]
        actions: [iam:AttachRolePolicy]
        phases: [create]
        inferred: true
      - reason: Write its inline policies
        if_field: [values.Policies]
        actions: [iam:PutRolePolicy]
        phases: [create]
        inferred: true
      - reason: Read its inline policies
        if_field: [values.Policies]
        actions: [iam:GetRolePolicy]
        phases: [create, run]
        possible: true
        inferred: true

  "AWS::IAM::User":
    name_from: UserName
    resources: ["arn:${partition}:iam::${account}:user${self.path}${self.name}"]
    requests:
      - actions: [iam:CreateUser, iam:PutUserPolicy]
        context: { iam:PermissionsBoundary: { from: values.PermissionsBoundary, otherwise: absent } }
      - actions: [iam:AttachUserPolicy]
        context:
          iam:PermissionsBoundary: { from: values.PermissionsBoundary, otherwise: absent }
          iam:PolicyARN: { from: values.ManagedPolicyArns, otherwise: unknown }
    needs:
      - reason: Tag the new user
        if_field: [values.Tags]
        actions: [iam:TagUser]
        phases: [create]
        tagged: true
        inferred: true
      - reason: Attach its managed policies
        if_field: [values.ManagedPolicyArns]
        actions: [iam:AttachUserPolicy]
        phases: [create]
        inferred: true
      - reason: Write its inline policies
        if_field: [values.Policies]
        actions: [iam:PutUserPolicy]
        phases: [create]
        inferred: true
      - reason: Add it to groups
        if_field: [linked.Groups]
        actions: [iam:AddUserToGroup]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [create]
        inferred: true
      - reason: Add it to groups
        if_field: [values.Groups]
        unless_field: [linked.Groups]
        actions: [iam:AddUserToGroup]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [create]
        inferred: true
      - reason: Give it a password
        if_field: [values.LoginProfile]
        actions: [iam:CreateLoginProfile]
        phases: [create]
        inferred: true

  "AWS::IAM::ManagedPolicy":
    name_from: ManagedPolicyName
    resources:
      - "arn:${partition}:iam::${account}:policy${self.path}${self.name}"
      - "arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"
      - "arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"
      - "arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"
    needs:
      - reason: Attach the policy to roles
        if_field: [linked.Roles]
        actions: [iam:AttachRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        context: { iam:PolicyARN: "arn:${partition}:iam::${account}:policy${self.path}${self.name}" }
        phases: [create]
        inferred: true
      - reason: Attach the policy to roles
        if_field: [values.Roles]
        unless_field: [linked.Roles]
        actions: [iam:AttachRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        context: { iam:PolicyARN: "arn:${partition}:iam::${account}:policy${self.path}${self.name}" }
        phases: [create]
        inferred: true
      - reason: Attach the policy to users
        if_field: [linked.Users]
        actions: [iam:AttachUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        context: { iam:PolicyARN: "arn:${partition}:iam::${account}:policy${self.path}${self.name}" }
        phases: [create]
        inferred: true
      - reason: Attach the policy to users
        if_field: [values.Users]
        unless_field: [linked.Users]
        actions: [iam:AttachUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        context: { iam:PolicyARN: "arn:${partition}:iam::${account}:policy${self.path}${self.name}" }
        phases: [create]
        inferred: true
      - reason: Attach the policy to groups
        if_field: [linked.Groups]
        actions: [iam:AttachGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        context: { iam:PolicyARN: "arn:${partition}:iam::${account}:policy${self.path}${self.name}" }
        phases: [create]
        inferred: true
      - reason: Attach the policy to groups
        if_field: [values.Groups]
        unless_field: [linked.Groups]
        actions: [iam:AttachGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        context: { iam:PolicyARN: "arn:${partition}:iam::${account}:policy${self.path}${self.name}" }
        phases: [create]
        inferred: true
      - reason: Detach the policy from roles
        if_field: [linked.Roles]
        actions: [iam:DetachRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Detach the policy from roles
        if_field: [values.Roles]
        unless_field: [linked.Roles]
        actions: [iam:DetachRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Detach the policy from users
        if_field: [linked.Users]
        actions: [iam:DetachUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Detach the policy from users
        if_field: [values.Users]
        unless_field: [linked.Users]
        actions: [iam:DetachUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Detach the policy from groups
        if_field: [linked.Groups]
        actions: [iam:DetachGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Detach the policy from groups
        if_field: [values.Groups]
        unless_field: [linked.Groups]
        actions: [iam:DetachGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Change which roles have the policy
        if_field: [linked.Roles]
        actions: [iam:AttachRolePolicy, iam:DetachRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change which roles have the policy
        if_field: [values.Roles]
        unless_field: [linked.Roles]
        actions: [iam:AttachRolePolicy, iam:DetachRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change which users have the policy
        if_field: [linked.Users]
        actions: [iam:AttachUserPolicy, iam:DetachUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change which users have the policy
        if_field: [values.Users]
        unless_field: [linked.Users]
        actions: [iam:AttachUserPolicy, iam:DetachUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change which groups have the policy
        if_field: [linked.Groups]
        actions: [iam:AttachGroupPolicy, iam:DetachGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change which groups have the policy
        if_field: [values.Groups]
        unless_field: [linked.Groups]
        actions: [iam:AttachGroupPolicy, iam:DetachGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [update]
        possible: true
        inferred: true

  "AWS::IAM::Policy":
    borrowed: true
    resources:
      - "arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"
      - "arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"
      - "arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"
    needs:
      - reason: Write the policy into roles
        if_field: [linked.Roles]
        actions: [iam:PutRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [create]
        inferred: true
      - reason: Write the policy into roles
        if_field: [values.Roles]
        unless_field: [linked.Roles]
        actions: [iam:PutRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [create]
        inferred: true
      - reason: Read the policy of those roles
        if_field: [linked.Roles]
        actions: [iam:GetRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [create]
        possible: true
        inferred: true
      - reason: Read the policy of those roles
        if_field: [values.Roles]
        unless_field: [linked.Roles]
        actions: [iam:GetRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [create]
        possible: true
        inferred: true
      - reason: Write the policy into users
        if_field: [linked.Users]
        actions: [iam:PutUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [create]
        inferred: true
      - reason: Write the policy into users
        if_field: [values.Users]
        unless_field: [linked.Users]
        actions: [iam:PutUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [create]
        inferred: true
      - reason: Read the policy of those users
        if_field: [linked.Users]
        actions: [iam:GetUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [create]
        possible: true
        inferred: true
      - reason: Read the policy of those users
        if_field: [values.Users]
        unless_field: [linked.Users]
        actions: [iam:GetUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [create]
        possible: true
        inferred: true
      - reason: Write the policy into groups
        if_field: [linked.Groups]
        actions: [iam:PutGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [create]
        inferred: true
      - reason: Write the policy into groups
        if_field: [values.Groups]
        unless_field: [linked.Groups]
        actions: [iam:PutGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [create]
        inferred: true
      - reason: Read the policy of those groups
        if_field: [linked.Groups]
        actions: [iam:GetGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [create]
        possible: true
        inferred: true
      - reason: Read the policy of those groups
        if_field: [values.Groups]
        unless_field: [linked.Groups]
        actions: [iam:GetGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [create]
        possible: true
        inferred: true
      - reason: Take the policy out of roles
        if_field: [linked.Roles]
        actions: [iam:DeleteRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Take the policy out of roles
        if_field: [values.Roles]
        unless_field: [linked.Roles]
        actions: [iam:DeleteRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Take the policy out of users
        if_field: [linked.Users]
        actions: [iam:DeleteUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Take the policy out of users
        if_field: [values.Users]
        unless_field: [linked.Users]
        actions: [iam:DeleteUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Take the policy out of groups
        if_field: [linked.Groups]
        actions: [iam:DeleteGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Take the policy out of groups
        if_field: [values.Groups]
        unless_field: [linked.Groups]
        actions: [iam:DeleteGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Change the policy in roles
        if_field: [linked.Roles]
        actions: [iam:DeleteRolePolicy, iam:PutRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change the policy in roles
        if_field: [values.Roles]
        unless_field: [linked.Roles]
        actions: [iam:DeleteRolePolicy, iam:PutRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change the policy in users
        if_field: [linked.Users]
        actions: [iam:DeleteUserPolicy, iam:PutUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change the policy in users
        if_field: [values.Users]
        unless_field: [linked.Users]
        actions: [iam:DeleteUserPolicy, iam:PutUserPolicy]
        resources: ["arn:${partition}:iam::${account}:user${linked.Users.Path|/}${values.Users}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change the policy in groups
        if_field: [linked.Groups]
        actions: [iam:DeleteGroupPolicy, iam:PutGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change the policy in groups
        if_field: [values.Groups]
        unless_field: [linked.Groups]
        actions: [iam:DeleteGroupPolicy, iam:PutGroupPolicy]
        resources: ["arn:${partition}:iam::${account}:group${linked.Groups.Path|/}${values.Groups}"]
        phases: [update]
        possible: true
        inferred: true

  "AWS::IAM::RolePolicy":
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:role${linked.RoleName.Path|/}${values.RoleName}"]
    requests:
      - if_field: [linked.RoleName]
        actions: [iam:PutRolePolicy]
        context: { iam:PermissionsBoundary: { from: linked.RoleName.PermissionsBoundary, otherwise: absent } }
    needs:
      - reason: Write the policy into the role
        if_field: [linked.RoleName]
        actions: [iam:PutRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.RoleName.Path|/}${values.RoleName}"]
        phases: [create, update]
      - reason: Write the policy into the role
        unless_field: [linked.RoleName]
        actions: [iam:PutRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.RoleName.Path|/}${values.RoleName}"]
        phases: [create, update]
      - reason: Read the policy
        if_field: [linked.RoleName]
        actions: [iam:GetRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.RoleName.Path|/}${values.RoleName}"]
        phases: [create, run, update, delete]
      - reason: Read the policy
        unless_field: [linked.RoleName]
        actions: [iam:GetRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.RoleName.Path|/}${values.RoleName}"]
        phases: [create, run, update, delete]
      - reason: Take the policy out of the role
        if_field: [linked.RoleName]
        actions: [iam:DeleteRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.RoleName.Path|/}${values.RoleName}"]
        phases: [delete]
      - reason: Take the policy out of the role
        unless_field: [linked.RoleName]
        actions: [iam:DeleteRolePolicy]
        resources: ["arn:${partition}:iam::${account}:role${linked.RoleName.Path|/}${values.RoleName}"]
        phases: [delete]

  "AWS::IAM::InstanceProfile":
    name_from: InstanceProfileName
    resources: ["arn:${partition}:iam::${account}:instance-profile${self.path}${self.name}"]
    needs:
      - reason: Put the role in the profile
        if_field: [values.Roles]
        actions: [iam:AddRoleToInstanceProfile]
        phases: [create]
        inferred: true
      - reason: Give EC2 the role in the profile
        if_field: [linked.Roles]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        context: { iam:PassedToService: "ec2.${dns-suffix}" }
        phases: [create, update]
        inferred: true
      - reason: Give EC2 the role in the profile
        if_field: [values.Roles]
        unless_field: [linked.Roles]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role${linked.Roles.Path|/}${values.Roles}"]
        context: { iam:PassedToService: "ec2.${dns-suffix}" }
        phases: [create, update]
        inferred: true

  "AWS::IAM::OIDCProvider":
    resources: ["arn:${partition}:iam::${account}:oidc-provider/*"]
    needs:
      - reason: Tag the new OIDC provider
        if_field: [values.Tags]
        actions: [iam:TagOpenIDConnectProvider]
        phases: [create]
        tagged: true
        inferred: true

  "AWS::IAM::ServiceLinkedRole":
    resources: ["arn:${partition}:iam::${account}:role/aws-service-role/${values.AWSServiceName}/*"]
    needs:
      - reason: Create the service-linked role
        actions: [iam:CreateServiceLinkedRole]
        context: { iam:AWSServiceName: "${values.AWSServiceName}" }
        phases: [create]
