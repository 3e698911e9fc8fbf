schema: iamready.needs/v1
name: azurerm-management
cloud: azure
about: What Terraform's resource groups, identities, roles, locks and policies need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
  operations: https://github.com/MicrosoftDocs/azure-docs/tree/main/articles/role-based-access-control/permissions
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
  azurerm_resource_group:
    arm_type: Microsoft.Resources/subscriptions/resourceGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.name}"]
    needs:
      - reason: See that the group is empty, unless prevent_deletion_if_contains_resources is off
        actions: [Microsoft.Resources/subscriptions/resourceGroups/resources/read]
        phases: [delete]
        possible: true
        inferred: true

  azurerm_management_lock:
    arm_type: Microsoft.Authorization/locks
    resources: ["${values.scope}/providers/Microsoft.Authorization/locks/${values.name}"]

  azurerm_role_assignment:
    arm_type: Microsoft.Authorization/roleAssignments
    resources: ["${values.scope}"]
    borrowed: true
    needs:
      - reason: Assign the role
        unless_field: [values.skip_service_principal_aad_check=true]
        actions: [Microsoft.Authorization/roleAssignments/write]
        context:
          "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": "${self.role}"
          "@Request[Microsoft.Authorization/roleAssignments:PrincipalId]": "${self.principal}"
          "@Request[Microsoft.Authorization/roleAssignments:PrincipalType]": "${values.principal_type}"
        phases: [create, update]
      - reason: Assign the role to a service principal
        if_field: [values.skip_service_principal_aad_check=true]
        actions: [Microsoft.Authorization/roleAssignments/write]
        context:
          "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": "${self.role}"
          "@Request[Microsoft.Authorization/roleAssignments:PrincipalId]": "${self.principal}"
          "@Request[Microsoft.Authorization/roleAssignments:PrincipalType]": "${values.principal_type|ServicePrincipal}"
        phases: [create, update]
      - reason: Remove the role assignment
        actions: [Microsoft.Authorization/roleAssignments/delete]
        context:
          "@Resource[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": "${self.role}"
          "@Resource[Microsoft.Authorization/roleAssignments:PrincipalId]": "${self.principal}"
          "@Resource[Microsoft.Authorization/roleAssignments:PrincipalType]": "${values.principal_type}"
        phases: [delete]
      - reason: Look up the role's definition
        actions: [Microsoft.Authorization/roleDefinitions/read]
      - reason: Look up the subscription's tenant
        if_field: [values.delegated_managed_identity_resource_id]
        actions: [Microsoft.Resources/subscriptions/read]
        scope: "/subscriptions/${subscription}"
        phases: [create]

  azurerm_role_definition:
    arm_type: Microsoft.Authorization/roleDefinitions
    resources: ["${values.scope}"]
    borrowed: true
    needs:
      - reason: Write the role
        actions: [Microsoft.Authorization/roleDefinitions/write]
        phases: [create, update]
      - reason: Make the role assignable in each of its scopes
        if_field: [values.assignable_scopes]
        actions: [Microsoft.Authorization/roleDefinitions/write]
        scope: "${values.assignable_scopes}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true

  azurerm_user_assigned_identity:
    arm_type: Microsoft.ManagedIdentity/userAssignedIdentities
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${values.name}"]

  azurerm_federated_identity_credential:
    arm_type: Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials
    resources: ["${values.user_assigned_identity_id|${values.parent_id}}/federatedIdentityCredentials/${values.name}"]

  azurerm_policy_definition:
    arm_type: Microsoft.Authorization/policyDefinitions
    resources: ["${values.management_group_id|/subscriptions/${subscription}}/providers/Microsoft.Authorization/policyDefinitions/${values.name}"]

  azurerm_policy_set_definition:
    arm_type: Microsoft.Authorization/policySetDefinitions
    resources: ["${values.management_group_id|/subscriptions/${subscription}}/providers/Microsoft.Authorization/policySetDefinitions/${values.name}"]

  azurerm_resource_group_policy_assignment:
    arm_type: Microsoft.Authorization/policyAssignments
    resources: ["${values.resource_group_id}/providers/Microsoft.Authorization/policyAssignments/${values.name}"]
    needs:
      - use: identities

  azurerm_subscription_policy_assignment:
    arm_type: Microsoft.Authorization/policyAssignments
    resources: ["${values.subscription_id}/providers/Microsoft.Authorization/policyAssignments/${values.name}"]
    needs:
      - use: identities

  azurerm_resource_policy_assignment:
    arm_type: Microsoft.Authorization/policyAssignments
    resources: ["${values.resource_id}/providers/Microsoft.Authorization/policyAssignments/${values.name}"]
    needs:
      - use: identities

  azurerm_consumption_budget_resource_group:
    arm_type: Microsoft.Consumption/budgets
    resources: ["${values.resource_group_id}/providers/Microsoft.Consumption/budgets/${values.name}"]
