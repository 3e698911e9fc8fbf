schema: iamready.workload/v1
name: terraform
cloud: aws
about: Whoever applies a Terraform plan. The plan's resources give the needs
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/blob/main/website/docs/index.html.markdown
source: provider

features:
  lifecycle: { about: "Later updates of what the plan sets, and destroying it all" }

identities:
  deployer:
    about: Whoever runs terraform apply
    principal: self

unseen: [access to Terraform's state backend]

types:
  # One `assume_role` block of a provider.
  provider.aws:
    borrowed: true
    resources: ["arn:${partition}:iam::${account}:role/${values.role_arn}"]
    requests:
      - actions: [sts:AssumeRole, sts:TagSession, sts:SetSourceIdentity]
        context:
          sts:ExternalId: { from: values.external_id, otherwise: absent }
          sts:RoleSessionName: { from: values.session_name, otherwise: unknown }
          sts:SourceIdentity: { from: values.source_identity, otherwise: unknown }
    needs:
      - reason: Assume the provider's role
        actions: [sts:AssumeRole]
      - reason: Tag the provider's session
        if_field: [values.tags]
        actions: [sts:TagSession]
        inferred: true
      - reason: Give the provider's session its source identity
        if_field: [values.source_identity]
        actions: [sts:SetSourceIdentity]
        inferred: true
