# Flags and reports call it `terraform`, as on AWS.
schema: iamready.workload/v1
name: terraform-azure
cloud: azure
about: Whoever applies a Terraform plan. The plan's resources give the needs

features:
  lifecycle: { about: "Later updates of what the plan sets, and destroying it all" }
  register-providers: { about: "Terraform registers the resource providers that it uses", default: true }

identities:
  deployer:
    about: Whoever runs terraform apply
    principal: self

unseen: [access to Terraform's state backend, "what an existing subnet is joined to, where no file shows it"]

types:
  # These call nothing.
  data.azapi_client_config: {}
  data.azapi_resource_id: {}
  data.azuread_client_config: {}
