schema: iamready.needs/v1
name: azurerm-key-vault
cloud: azure
about: What Terraform's key vaults, and their secrets, keys and certificates, need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
source: provider

sets:
  read-vault:
    - reason: Find the vault's address
      actions: [Microsoft.KeyVault/vaults/read]
      scope: "${values.key_vault_id}"
  find-vault:
    - reason: Find the vault by its address, unless the provider has already met it
      actions: [Microsoft.Resources/subscriptions/resources/read]
      scope: "/subscriptions/${subscription}"
      phases: [run, update, delete]
      possible: true
      inferred: true

types:
  azurerm_key_vault:
    arm_type: Microsoft.KeyVault/vaults
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.KeyVault/vaults/${values.name}"]
    needs:
      - reason: Look for a deleted vault of this name to recover; a refusal reads as none
        actions: [Microsoft.KeyVault/locations/deletedVaults/read]
        scope: "/subscriptions/${subscription}"
        phases: [create]
        possible: true
      - reason: Purge the deleted vault, unless purge_soft_delete_on_destroy is off
        unless_field: [values.purge_protection_enabled=true]
        actions:
          - Microsoft.KeyVault/locations/deletedVaults/purge/action
          - Microsoft.KeyVault/locations/operationResults/read
        scope: "/subscriptions/${subscription}"
        phases: [delete]
        possible: true
      - reason: See when the protected vault will be purged
        if_field: [values.purge_protection_enabled=true]
        actions: [Microsoft.KeyVault/locations/deletedVaults/read]
        scope: "/subscriptions/${subscription}"
        phases: [delete]
        possible: true
      - reason: Admit the subnet through its service endpoint
        if_field: [values.network_acls.virtual_network_subnet_ids]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.network_acls.virtual_network_subnet_ids}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Set the certificate contacts
        if_field: [values.contact]
        data_actions: [Microsoft.KeyVault/vaults/certificatecontacts/write]
        phases: [create, update]
        possible: true
        inferred: true

  azurerm_key_vault_access_policy:
    resources: ["${values.key_vault_id}"]
    borrowed: true
    needs:
      - reason: Read the vault
        actions: [Microsoft.KeyVault/vaults/read]
      - reason: Change the vault's access policies
        actions: [Microsoft.KeyVault/vaults/accessPolicies/write]
        phases: [create, update, delete]

  azurerm_key_vault_secret:
    resources: ["${values.key_vault_id}/secrets/${values.name}"]
    needs:
      - use: read-vault
      - use: find-vault
      - reason: Read the secret
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/secrets/getSecret/action]
        inferred: true
      - reason: Read the secret, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/secrets/getSecret/action]
        possible: true
        inferred: true
      - reason: Set the secret
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/secrets/setSecret/action]
        phases: [create]
        inferred: true
      - reason: Set the secret, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/secrets/setSecret/action]
        phases: [create]
        possible: true
        inferred: true
      - reason: Change the secret or its attributes
        data_actions: [Microsoft.KeyVault/vaults/secrets/setSecret/action, Microsoft.KeyVault/vaults/secrets/update/action]
        phases: [update]
        possible: true
        inferred: true
      - reason: Delete the secret
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/secrets/delete]
        phases: [delete]
        inferred: true
      - reason: Delete the secret, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/secrets/delete]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Recover a deleted secret of this name
        data_actions: [Microsoft.KeyVault/vaults/secrets/recover/action]
        phases: [create]
        possible: true
        inferred: true
      - reason: Purge the deleted secret, unless the provider is told not to
        data_actions: [Microsoft.KeyVault/vaults/secrets/purge/action, Microsoft.KeyVault/vaults/secrets/readMetadata/action]
        phases: [delete]
        possible: true
        inferred: true

  azurerm_key_vault_key:
    resources: ["${values.key_vault_id}/keys/${values.name}"]
    needs:
      - use: read-vault
      - use: find-vault
      - reason: Read the key and its rotation policy
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/keys/read, Microsoft.KeyVault/vaults/keyrotationpolicies/read]
        inferred: true
      - reason: Read the key and its rotation policy, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/keys/read, Microsoft.KeyVault/vaults/keyrotationpolicies/read]
        possible: true
        inferred: true
      - reason: Create the key
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/keys/create/action]
        phases: [create]
        inferred: true
      - reason: Create the key, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/keys/create/action]
        phases: [create]
        possible: true
        inferred: true
      - reason: Change the key
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/keys/update/action]
        phases: [update]
        inferred: true
      - reason: Change the key, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/keys/update/action]
        phases: [update]
        possible: true
        inferred: true
      - reason: Set the rotation policy
        if_field: [values.rotation_policy]
        data_actions: [Microsoft.KeyVault/vaults/keyrotationpolicies/write]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Delete the key
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/keys/delete]
        phases: [delete]
        inferred: true
      - reason: Delete the key, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/keys/delete]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Recover a deleted key of this name
        data_actions: [Microsoft.KeyVault/vaults/keys/recover/action]
        phases: [create]
        possible: true
        inferred: true
      - reason: Purge the deleted key, unless the provider is told not to
        data_actions: [Microsoft.KeyVault/vaults/keys/purge/action]
        phases: [delete]
        possible: true
        inferred: true

  azurerm_key_vault_certificate:
    resources: ["${values.key_vault_id}/certificates/${values.name}"]
    needs:
      - use: read-vault
      - use: find-vault
      - reason: Read the certificate
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/certificates/read]
        inferred: true
      - reason: Read the certificate, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/certificates/read]
        possible: true
        inferred: true
      - reason: Issue the certificate
        unless_field: [values.certificate]
        data_actions: [Microsoft.KeyVault/vaults/certificates/create/action]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Import the certificate
        if_field: [values.certificate]
        data_actions: [Microsoft.KeyVault/vaults/certificates/import/action]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Change the certificate
        data_actions: [Microsoft.KeyVault/vaults/certificates/update/action]
        phases: [update]
        possible: true
        inferred: true
      - reason: Delete the certificate
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/certificates/delete]
        phases: [delete]
        inferred: true
      - reason: Delete the certificate, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/certificates/delete]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Recover a deleted certificate of this name
        data_actions: [Microsoft.KeyVault/vaults/certificates/recover/action]
        phases: [create]
        possible: true
        inferred: true
      - reason: Purge the deleted certificate, unless the provider is told not to
        data_actions: [Microsoft.KeyVault/vaults/certificates/purge/action]
        phases: [delete]
        possible: true
        inferred: true

  data.azurerm_key_vault:
    arm_type: Microsoft.KeyVault/vaults
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.KeyVault/vaults/${values.name}"]

  data.azurerm_key_vault_secret:
    resources: ["${values.key_vault_id}/secrets/${values.name}"]
    needs:
      - use: read-vault
      - reason: Read the secret
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/secrets/getSecret/action]
        inferred: true
      - reason: Read the secret, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/secrets/getSecret/action]
        possible: true
        inferred: true

  data.azurerm_key_vault_key:
    resources: ["${values.key_vault_id}/keys/${values.name}"]
    needs:
      - use: read-vault
      - reason: Read the key
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/keys/read]
        inferred: true
      - reason: Read the key, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/keys/read]
        possible: true
        inferred: true

  data.azurerm_key_vault_certificate:
    resources: ["${values.key_vault_id}/certificates/${values.name}"]
    needs:
      - use: read-vault
      - reason: Read the certificate
        if_field: [linked.key_vault_id.rbac_authorization_enabled=true, linked.key_vault_id.enable_rbac_authorization=true]
        data_actions: [Microsoft.KeyVault/vaults/certificates/read]
        inferred: true
      - reason: Read the certificate, if the vault uses roles and not access policies
        unless_field:
          - linked.key_vault_id.rbac_authorization_enabled=true
          - linked.key_vault_id.enable_rbac_authorization=true
        data_actions: [Microsoft.KeyVault/vaults/certificates/read]
        possible: true
        inferred: true
