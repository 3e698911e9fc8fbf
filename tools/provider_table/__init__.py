"""Makes the table of the AWS calls that each Terraform type makes, from the provider's own binary."""
