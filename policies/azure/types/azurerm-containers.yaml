schema: iamready.needs/v1
name: azurerm-containers
cloud: azure
about: What Terraform's container registries and container groups need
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
  azurerm_container_registry:
    arm_type: Microsoft.ContainerRegistry/registries
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerRegistry/registries/${values.name}"]
    needs:
      - use: identities
      - reason: See that the name is free
        actions: [Microsoft.ContainerRegistry/checkNameAvailability/read]
        scope: "/subscriptions/${subscription}"
        phases: [create]
        possible: true
        inferred: true
      - reason: List the registry's replicas, as every read does
        actions: [Microsoft.ContainerRegistry/registries/replications/read]
      - reason: Fetch the administrator's password, as every read does
        if_field: [values.admin_enabled=true]
        actions: [Microsoft.ContainerRegistry/registries/listCredentials/action]
      - reason: Follow a change that takes a while
        actions: [Microsoft.ContainerRegistry/registries/operationStatuses/read]
        phases: [create, update]
        possible: true
        source: mpf
      - reason: Replicate the registry
        if_field: [values.georeplications]
        actions: [Microsoft.ContainerRegistry/registries/replications/write]
        phases: [create]
      - reason: Add, change or remove replicas
        if_field: [changed.georeplications]
        actions:
          - Microsoft.ContainerRegistry/registries/replications/write
          - Microsoft.ContainerRegistry/registries/replications/delete
        phases: [update]
        possible: true

  azurerm_container_registry_scope_map:
    arm_type: Microsoft.ContainerRegistry/registries/scopeMaps
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerRegistry/registries/${values.container_registry_name}/scopeMaps/${values.name}"]

  azurerm_container_registry_token:
    arm_type: Microsoft.ContainerRegistry/registries/tokens
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerRegistry/registries/${values.container_registry_name}/tokens/${values.name}"]

  azurerm_container_registry_token_password:
    resources: ["${values.container_registry_token_id}"]
    borrowed: true
    needs:
      - reason: Read the token
        actions: [Microsoft.ContainerRegistry/registries/tokens/read]
      - reason: Clear the token's passwords
        actions: [Microsoft.ContainerRegistry/registries/tokens/write]
        phases: [delete]
      - reason: Drop a password that is no longer wanted
        actions: [Microsoft.ContainerRegistry/registries/tokens/write]
        phases: [create, update]
        possible: true
      - reason: Generate the passwords
        actions: [Microsoft.ContainerRegistry/registries/generateCredentials/action]
        phases: [create, update]

  azurerm_container_registry_webhook:
    arm_type: Microsoft.ContainerRegistry/registries/webhooks
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerRegistry/registries/${values.registry_name}/webhooks/${values.name}"]
    needs:
      - reason: Fetch the webhook's address, as every read does
        actions: [Microsoft.ContainerRegistry/registries/webhooks/getCallbackConfig/action]

  azurerm_container_registry_cache_rule:
    arm_type: Microsoft.ContainerRegistry/registries/cacheRules
    resources: ["${values.container_registry_id}/cacheRules/${values.name}"]

  azurerm_container_registry_credential_set:
    arm_type: Microsoft.ContainerRegistry/registries/credentialSets
    resources: ["${values.container_registry_id}/credentialSets/${values.name}"]

  azurerm_container_group:
    arm_type: Microsoft.ContainerInstance/containerGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerInstance/containerGroups/${values.name}"]
    needs:
      - use: identities
      - reason: Join the subnet
        if_field: [values.subnet_ids]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.subnet_ids}"
        phases: [create]
        source: roles
        inferred: true
