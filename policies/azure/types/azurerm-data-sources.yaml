schema: iamready.needs/v1
name: azurerm-data-sources
cloud: azure
about: What Terraform's commonest azurerm data sources need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
source: provider

types:
  data.azurerm_client_config: {}

  data.azurerm_subscription:
    arm_type: Microsoft.Resources/subscriptions
    resources: ["/subscriptions/${values.subscription_id|${subscription}}"]

  data.azurerm_location:
    resources: ["/subscriptions/${subscription}"]
    borrowed: true
    needs:
      - reason: List the subscription's regions
        actions: [Microsoft.Resources/subscriptions/locations/read]
        possible: true
        inferred: true

  data.azurerm_resource_group:
    arm_type: Microsoft.Resources/subscriptions/resourceGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.name}"]

  data.azurerm_resources:
    resources: ["/subscriptions/${subscription}"]
    borrowed: true
    needs:
      - reason: List the group's resources
        if_field: [values.resource_group_name]
        actions: [Microsoft.Resources/subscriptions/resourceGroups/resources/read]
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
        possible: true
        inferred: true
      - reason: List the subscription's resources
        unless_field: [values.resource_group_name]
        actions: [Microsoft.Resources/subscriptions/resources/read]
        possible: true
        inferred: true

  data.azurerm_role_definition:
    resources: ["${values.scope|/subscriptions/${subscription}}"]
    borrowed: true
    needs:
      - reason: Look up the role
        if_field: [values.scope]
        actions: [Microsoft.Authorization/roleDefinitions/read]
      - reason: Look up the role, which any caller may do for a built-in one
        unless_field: [values.scope]
        actions: [Microsoft.Authorization/roleDefinitions/read]
        possible: true
        inferred: true

  data.azurerm_policy_definition:
    resources: ["/subscriptions/${subscription}"]
    borrowed: true
    needs:
      - reason: Look up the policy
        actions: [Microsoft.Authorization/policyDefinitions/read]
        possible: true

  data.azurerm_subnet:
    arm_type: Microsoft.Network/virtualNetworks/subnets
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${values.virtual_network_name}/subnets/${values.name}"]

  data.azurerm_virtual_network:
    arm_type: Microsoft.Network/virtualNetworks
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${values.name}"]

  data.azurerm_user_assigned_identity:
    arm_type: Microsoft.ManagedIdentity/userAssignedIdentities
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${values.name}"]

  data.azurerm_public_ip:
    arm_type: Microsoft.Network/publicIPAddresses
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/publicIPAddresses/${values.name}"]

  data.azurerm_public_ip_prefix:
    arm_type: Microsoft.Network/publicIPPrefixes
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/publicIPPrefixes/${values.name}"]

  data.azurerm_route_table:
    arm_type: Microsoft.Network/routeTables
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/routeTables/${values.name}"]

  data.azurerm_network_security_group:
    arm_type: Microsoft.Network/networkSecurityGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/networkSecurityGroups/${values.name}"]

  data.azurerm_nat_gateway:
    arm_type: Microsoft.Network/natGateways
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/natGateways/${values.name}"]

  data.azurerm_application_gateway:
    arm_type: Microsoft.Network/applicationGateways
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/applicationGateways/${values.name}"]

  data.azurerm_lb:
    arm_type: Microsoft.Network/loadBalancers
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/loadBalancers/${values.name}"]

  data.azurerm_firewall:
    arm_type: Microsoft.Network/azureFirewalls
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/azureFirewalls/${values.name}"]

  data.azurerm_disk_encryption_set:
    arm_type: Microsoft.Compute/diskEncryptionSets
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/diskEncryptionSets/${values.name}"]

  data.azurerm_monitor_workspace:
    arm_type: Microsoft.Monitor/accounts
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Monitor/accounts/${values.name}"]

  data.azurerm_monitor_action_group:
    arm_type: Microsoft.Insights/actionGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/actionGroups/${values.name}"]

  data.azurerm_application_insights:
    arm_type: Microsoft.Insights/components
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/components/${values.name}"]

  data.azurerm_dns_zone:
    arm_type: Microsoft.Network/dnsZones
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/dnsZones/${values.name}"]

  data.azurerm_private_dns_zone:
    arm_type: Microsoft.Network/privateDnsZones
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Network/privateDnsZones/${values.name}"]

  data.azurerm_kubernetes_cluster:
    arm_type: Microsoft.ContainerService/managedClusters
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerService/managedClusters/${values.name}"]
    needs:
      - reason: Fetch the cluster's kubeconfig; a refusal reads as none
        actions: [Microsoft.ContainerService/managedClusters/listClusterUserCredential/action]
        possible: true
      - reason: Fetch the administrator's kubeconfig; a refusal reads as none
        if_field: [values.azure_active_directory_role_based_access_control]
        actions: [Microsoft.ContainerService/managedClusters/listClusterAdminCredential/action]
        possible: true

  data.azurerm_kubernetes_cluster_node_pool:
    arm_type: Microsoft.ContainerService/managedClusters/agentPools
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerService/managedClusters/${values.kubernetes_cluster_name}/agentPools/${values.name}"]
    needs:
      - reason: Read the cluster
        actions: [Microsoft.ContainerService/managedClusters/read]
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerService/managedClusters/${values.kubernetes_cluster_name}"

  data.azurerm_kubernetes_service_versions:
    resources: ["/subscriptions/${subscription}"]
    borrowed: true
    needs:
      - reason: List the region's Kubernetes versions
        actions: [Microsoft.ContainerService/locations/orchestrators/read]
        possible: true
        inferred: true

  data.azurerm_log_analytics_workspace:
    arm_type: Microsoft.OperationalInsights/workspaces
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/${values.name}"]
    needs:
      - reason: Fetch the workspace's keys; a refusal reads as none
        actions: [Microsoft.OperationalInsights/workspaces/sharedKeys/action]
        possible: true

  data.azurerm_container_registry:
    arm_type: Microsoft.ContainerRegistry/registries
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerRegistry/registries/${values.name}"]
    needs:
      - reason: Fetch the administrator's password
        if_field: [values.admin_enabled=true]
        actions: [Microsoft.ContainerRegistry/registries/listCredentials/action]

  data.azurerm_storage_account:
    arm_type: Microsoft.Storage/storageAccounts
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Storage/storageAccounts/${values.name}"]
    needs:
      - reason: Fetch the account's keys; a refusal reads as none
        actions: [Microsoft.Storage/storageAccounts/listKeys/action]
        possible: true

  data.azurerm_monitor_diagnostic_categories:
    resources: ["${values.resource_id}"]
    borrowed: true
    needs:
      - reason: List the resource's log categories
        actions: [Microsoft.Insights/diagnosticSettingsCategories/read]
