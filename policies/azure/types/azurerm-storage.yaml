schema: iamready.needs/v1
name: azurerm-storage
cloud: azure
about: What Terraform's storage accounts and backup vaults need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
  mpf: https://github.com/Azure/mpf/tree/852a52601e71
source: provider

sets:
  identities:
    - reason: Assign the managed identity
      if_field: [values.identity.identity_ids]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: "${values.identity.identity_ids}"
      phases: [create]
      source: roles
      inferred: true
    - reason: Assign the managed identity again, if the update sends it
      if_field: [values.identity.identity_ids]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: "${values.identity.identity_ids}"
      phases: [update]
      possible: true
      source: roles
      inferred: true

types:
  azurerm_storage_account:
    arm_type: Microsoft.Storage/storageAccounts
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${values.name}"]
    needs:
      - use: identities
      - reason: Fetch the account's keys, which reach its queue and website settings unless storage_use_azuread is on
        actions: [Microsoft.Storage/storageAccounts/listKeys/action]
        possible: true
      - reason: Read the blob settings, as every read does
        unless_field: [values.account_kind=FileStorage]
        actions: [Microsoft.Storage/storageAccounts/blobServices/read]
      - reason: Read the file share settings, as every read does
        unless_field:
          - values.account_tier=Premium
          - values.account_kind=BlobStorage
          - values.account_kind=BlockBlobStorage
          - values.account_kind=Storage
        actions: [Microsoft.Storage/storageAccounts/fileServices/read]
      - reason: Read the file share settings, if this kind of account has them
        if_field: [values.account_kind=FileStorage, values.account_kind=Storage]
        actions: [Microsoft.Storage/storageAccounts/fileServices/read]
        possible: true
      - reason: Read the queue settings, if storage_use_azuread is on
        actions: [Microsoft.Storage/storageAccounts/queueServices/read]
        possible: true
        source: mpf
      - reason: Set the blob settings
        if_field: [values.blob_properties]
        actions: [Microsoft.Storage/storageAccounts/blobServices/write]
        phases: [create]
      - reason: Change the blob settings
        if_field: [changed.blob_properties]
        actions: [Microsoft.Storage/storageAccounts/blobServices/write]
        phases: [update]
      - reason: Set the file share settings
        if_field: [values.share_properties]
        actions: [Microsoft.Storage/storageAccounts/fileServices/write]
        phases: [create]
      - reason: Change the file share settings
        if_field: [changed.share_properties]
        actions: [Microsoft.Storage/storageAccounts/fileServices/write]
        phases: [update]
      - reason: Set the queue settings
        if_field: [values.queue_properties]
        actions: [Microsoft.Storage/storageAccounts/queueServices/write]
        phases: [create]
        possible: true
      - reason: Change the queue settings
        if_field: [changed.queue_properties]
        actions: [Microsoft.Storage/storageAccounts/queueServices/write]
        phases: [update]
        possible: true
      - reason: Admit the subnet through its service endpoint
        if_field: [values.network_rules.virtual_network_subnet_ids]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.network_rules.virtual_network_subnet_ids}"
        phases: [create, update]
        source: roles
        inferred: true
      - reason: Find the vault of the encryption key
        if_field: [values.customer_managed_key]
        actions: [Microsoft.KeyVault/vaults/read]
        scope: "/subscriptions/${subscription}"
        phases: [create, update]
        possible: true

  azurerm_storage_container:
    resources: ["${values.storage_account_id|/subscriptions/${subscription}/resourceGroups/${linked.storage_account_name.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${values.storage_account_name}}/blobServices/default/containers/${values.name}"]
    needs:
      - reason: Read the container
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/blobServices/containers/read]
      - reason: Write the container
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/blobServices/containers/write]
        phases: [create, update]
      - reason: Delete the container
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/blobServices/containers/delete]
        phases: [delete]
      - reason: Manage the container, if storage_use_azuread is on
        unless_field: [values.storage_account_id]
        actions:
          - Microsoft.Storage/storageAccounts/blobServices/containers/read
          - Microsoft.Storage/storageAccounts/blobServices/containers/write
          - Microsoft.Storage/storageAccounts/blobServices/containers/delete
        possible: true
        inferred: true
      - reason: Find the account by its name, and fetch its keys unless storage_use_azuread is on
        unless_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/read, Microsoft.Storage/storageAccounts/listKeys/action]
        scope: "${values.storage_account_id|/subscriptions/${subscription}/resourceGroups/${linked.storage_account_name.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${values.storage_account_name}}"
        possible: true

  azurerm_storage_share:
    resources: ["${values.storage_account_id|/subscriptions/${subscription}/resourceGroups/${linked.storage_account_name.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${values.storage_account_name}}/fileServices/default/shares/${values.name}"]
    needs:
      - reason: Read the share
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/fileServices/shares/read]
      - reason: Write the share
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/fileServices/shares/write]
        phases: [create, update]
      - reason: Delete the share
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/fileServices/shares/delete]
        phases: [delete]
      - reason: Manage the share, if storage_use_azuread is on
        unless_field: [values.storage_account_id]
        actions:
          - Microsoft.Storage/storageAccounts/fileServices/shares/read
          - Microsoft.Storage/storageAccounts/fileServices/shares/write
          - Microsoft.Storage/storageAccounts/fileServices/shares/delete
        possible: true
        inferred: true
      - reason: Find the account by its name, and fetch its keys unless storage_use_azuread is on
        unless_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/read, Microsoft.Storage/storageAccounts/listKeys/action]
        scope: "${values.storage_account_id|/subscriptions/${subscription}/resourceGroups/${linked.storage_account_name.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${values.storage_account_name}}"
        possible: true
      - reason: Read the account's endpoints
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/read]
        scope: "${values.storage_account_id}"

  azurerm_storage_queue:
    resources: ["${values.storage_account_id|/subscriptions/${subscription}/resourceGroups/${linked.storage_account_name.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${values.storage_account_name}}/queueServices/default/queues/${values.name}"]
    needs:
      - reason: Read the queue
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/queueServices/queues/read]
      - reason: Write the queue
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/queueServices/queues/write]
        phases: [create, update]
      - reason: Delete the queue
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/queueServices/queues/delete]
        phases: [delete]
      - reason: Manage the queue, if storage_use_azuread is on
        unless_field: [values.storage_account_id]
        actions:
          - Microsoft.Storage/storageAccounts/queueServices/queues/read
          - Microsoft.Storage/storageAccounts/queueServices/queues/write
          - Microsoft.Storage/storageAccounts/queueServices/queues/delete
        possible: true
        inferred: true
      - reason: Find the account by its name, and fetch its keys unless storage_use_azuread is on
        unless_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/read, Microsoft.Storage/storageAccounts/listKeys/action]
        scope: "${values.storage_account_id|/subscriptions/${subscription}/resourceGroups/${linked.storage_account_name.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${values.storage_account_name}}"
        possible: true
      - reason: Read the account's endpoints
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/read]
        scope: "${values.storage_account_id}"

  azurerm_storage_blob:
    resources: ["${values.storage_container_id|/subscriptions/${subscription}/resourceGroups/${linked.storage_account_name.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${values.storage_account_name}}"]
    borrowed: true
    needs:
      - reason: Find the account by its name
        actions: [Microsoft.Storage/storageAccounts/read]
      - reason: Fetch the account's keys, unless storage_use_azuread is on
        actions: [Microsoft.Storage/storageAccounts/listKeys/action]
        possible: true
      - reason: Read the blob, if storage_use_azuread is on
        data_actions: [Microsoft.Storage/storageAccounts/blobServices/containers/blobs/read]
        possible: true
        inferred: true
      - reason: Write the blob, if storage_use_azuread is on
        data_actions: [Microsoft.Storage/storageAccounts/blobServices/containers/blobs/write]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Delete the blob, if storage_use_azuread is on
        data_actions: [Microsoft.Storage/storageAccounts/blobServices/containers/blobs/delete]
        phases: [delete]
        possible: true
        inferred: true

  azurerm_storage_account_network_rules:
    resources: ["${values.storage_account_id}"]
    borrowed: true
    needs:
      - reason: Read the account
        actions: [Microsoft.Storage/storageAccounts/read]
      - reason: Write the account, which holds this setting
        actions: [Microsoft.Storage/storageAccounts/write]
        phases: [create, update, delete]
      - reason: Admit the subnet through its service endpoint
        if_field: [values.virtual_network_subnet_ids]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.virtual_network_subnet_ids}"
        phases: [create, update]
        source: roles
        inferred: true

  azurerm_storage_management_policy:
    arm_type: Microsoft.Storage/storageAccounts/managementPolicies
    resources: ["${values.storage_account_id}/managementPolicies/default"]

  azurerm_storage_account_customer_managed_key:
    resources: ["${values.storage_account_id}"]
    borrowed: true
    needs:
      - reason: Read the account
        actions: [Microsoft.Storage/storageAccounts/read]
      - reason: Write the account, which holds this setting
        actions: [Microsoft.Storage/storageAccounts/write]
        phases: [create, update, delete]
      - reason: Read the key's vault
        if_field: [values.key_vault_id]
        actions: [Microsoft.KeyVault/vaults/read]
        scope: "${values.key_vault_id}"
        possible: true
      - reason: Assign the managed identity
        if_field: [values.user_assigned_identity_id]
        actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
        scope: "${values.user_assigned_identity_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_data_protection_backup_vault:
    arm_type: Microsoft.DataProtection/backupVaults
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DataProtection/backupVaults/${values.name}"]
    needs:
      - use: identities

  azurerm_data_protection_backup_policy_kubernetes_cluster:
    arm_type: Microsoft.DataProtection/backupVaults/backupPolicies
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.DataProtection/backupVaults/${values.vault_name}/backupPolicies/${values.name}"]

  azurerm_data_protection_backup_instance_kubernetes_cluster:
    arm_type: Microsoft.DataProtection/backupVaults/backupInstances
    resources: ["${values.vault_id}/backupInstances/${values.name}"]
    needs:
      - reason: Name the cluster to back up
        actions: [Microsoft.ContainerService/managedClusters/read]
        scope: "${values.kubernetes_cluster_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
