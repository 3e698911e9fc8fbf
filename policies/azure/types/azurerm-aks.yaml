schema: iamready.needs/v1
name: azurerm-aks
cloud: azure
about: What Terraform's AKS clusters, node pools, extensions and fleets need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
  aks: https://github.com/MicrosoftDocs/azure-aks-docs/blob/5011aadc6691/articles/aks/aks-service-permissions.md
  operations: https://github.com/MicrosoftDocs/azure-docs/tree/main/articles/role-based-access-control/permissions
source: provider

types:
  azurerm_kubernetes_cluster:
    arm_type: Microsoft.ContainerService/managedClusters
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerService/managedClusters/${values.name}"]
    needs:
      - reason: Fetch the cluster's kubeconfig, as every read does
        actions: [Microsoft.ContainerService/managedClusters/listClusterUserCredential/action]
      - reason: Fetch the administrator's kubeconfig, as every read does while local accounts are on
        if_field: [values.azure_active_directory_role_based_access_control]
        unless_field: [values.local_account_disabled=true]
        actions: [Microsoft.ContainerService/managedClusters/listClusterAdminCredential/action]
      - reason: Read the maintenance windows; a refusal reads as none
        actions: [Microsoft.ContainerService/managedClusters/maintenanceConfigurations/read]
        possible: true
      - reason: Set the maintenance windows
        if_field: [values.maintenance_window, values.maintenance_window_auto_upgrade, values.maintenance_window_node_os]
        actions: [Microsoft.ContainerService/managedClusters/maintenanceConfigurations/write]
        phases: [create]
      - reason: Change or remove a maintenance window
        if_field: [changed.maintenance_window, changed.maintenance_window_auto_upgrade, changed.maintenance_window_node_os]
        actions:
          - Microsoft.ContainerService/managedClusters/maintenanceConfigurations/write
          - Microsoft.ContainerService/managedClusters/maintenanceConfigurations/delete
        phases: [update]
        possible: true
      - reason: Remove the maintenance window
        if_field: [values.maintenance_window]
        actions: [Microsoft.ContainerService/managedClusters/maintenanceConfigurations/delete]
        phases: [delete]
      - reason: Change the default node pool
        if_field: [changed.default_node_pool]
        actions:
          - Microsoft.ContainerService/managedClusters/agentPools/read
          - Microsoft.ContainerService/managedClusters/agentPools/write
        phases: [update]
      - reason: Replace the default node pool by way of a temporary one
        if_field: [changed.default_node_pool]
        actions: [Microsoft.ContainerService/managedClusters/agentPools/delete]
        phases: [update]
        possible: true
      - reason: Change the service principal's secret
        if_field: [changed.service_principal]
        actions: [Microsoft.ContainerService/managedClusters/resetServicePrincipalProfile/action]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change the Entra ID integration
        if_field: [changed.azure_active_directory_role_based_access_control]
        actions: [Microsoft.ContainerService/managedClusters/resetAADProfile/action]
        phases: [update]
        possible: true
        inferred: true
      - reason: Assign the managed identity
        if_field: [values.identity.identity_ids]
        actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
        scope: "${values.identity.identity_ids}"
        phases: [create, update]
        source: aks
      - reason: Give the kubelet its identity
        if_field: [values.kubelet_identity.user_assigned_identity_id]
        actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
        scope: "${values.kubelet_identity.user_assigned_identity_id}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Join the subnet
        if_field: [values.default_node_pool.vnet_subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.default_node_pool.vnet_subnet_id}"
        phases: [create, update]
        source: aks
      - reason: Join the subnet
        if_field: [values.default_node_pool.pod_subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.default_node_pool.pod_subnet_id}"
        phases: [create, update]
        source: aks
      - reason: Use the public address prefix
        if_field: [values.default_node_pool.node_public_ip_prefix_id]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.default_node_pool.node_public_ip_prefix_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Join the proximity placement group
        if_field: [values.default_node_pool.proximity_placement_group_id]
        actions: [Microsoft.Compute/proximityPlacementGroups/write]
        scope: "${values.default_node_pool.proximity_placement_group_id}"
        phases: [create, update]
        source: aks
      - reason: Use the capacity reservation
        if_field: [values.default_node_pool.capacity_reservation_group_id]
        actions: [Microsoft.Compute/capacityReservationGroups/deploy/action]
        scope: "${values.default_node_pool.capacity_reservation_group_id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true
      - reason: Join the application security group
        if_field: [values.default_node_pool.node_network_profile.application_security_group_ids]
        actions: [Microsoft.Network/applicationSecurityGroups/joinIpConfiguration/action]
        scope: "${values.default_node_pool.node_network_profile.application_security_group_ids}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true
      - reason: Put the API server in its subnet
        if_field: [values.api_server_access_profile.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.api_server_access_profile.subnet_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Name the disk encryption set
        if_field: [values.disk_encryption_set_id]
        actions: [Microsoft.Compute/diskEncryptionSets/read]
        scope: "${values.disk_encryption_set_id}"
        phases: [create, update]
        source: aks
      - reason: Use the public address
        if_field: [values.network_profile.load_balancer_profile.outbound_ip_address_ids]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: "${values.network_profile.load_balancer_profile.outbound_ip_address_ids}"
        phases: [create, update]
        source: aks
      - reason: Use the public address prefix
        if_field: [values.network_profile.load_balancer_profile.outbound_ip_prefix_ids]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.network_profile.load_balancer_profile.outbound_ip_prefix_ids}"
        phases: [create, update]
        source: aks
      - reason: Connect the cluster to the workspace
        if_field: [values.oms_agent.log_analytics_workspace_id]
        actions: [Microsoft.OperationalInsights/workspaces/read, Microsoft.OperationalInsights/workspaces/sharedKeys/read]
        scope: "${values.oms_agent.log_analytics_workspace_id}"
        phases: [create, update]
        source: aks
      - reason: Add the container insights solution beside the workspace
        if_field: [values.oms_agent.log_analytics_workspace_id]
        actions: [Microsoft.OperationsManagement/solutions/read, Microsoft.OperationsManagement/solutions/write]
        scope: "${values.oms_agent.log_analytics_workspace_id}"
        phases: [create]
        possible: true
        source: aks
      - reason: Send data to the workspace
        if_field: [values.microsoft_defender.log_analytics_workspace_id]
        actions: [Microsoft.OperationalInsights/workspaces/sharedKeys/action]
        scope: "${values.microsoft_defender.log_analytics_workspace_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Hand the gateway to the ingress add-on
        if_field: [values.ingress_application_gateway.gateway_id]
        actions: [Microsoft.Network/applicationGateways/read, Microsoft.Network/applicationGateways/write]
        scope: "${values.ingress_application_gateway.gateway_id}"
        phases: [create, update]
        source: aks
      - reason: Put the ingress gateway in its subnet
        if_field: [values.ingress_application_gateway.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.ingress_application_gateway.subnet_id}"
        phases: [create, update]
        source: aks
      - reason: Find the private vault of the etcd key
        if_field: [values.key_management_service.key_vault_network_access=Private]
        actions: [Microsoft.KeyVault/vaults/read, Microsoft.Resources/subscriptions/resources/read]
        scope: "/subscriptions/${subscription}"
        phases: [create, update]
        possible: true

  azurerm_kubernetes_cluster_node_pool:
    arm_type: Microsoft.ContainerService/managedClusters/agentPools
    resources: ["${values.kubernetes_cluster_id}/agentPools/${values.name}"]
    needs:
      - reason: Read the cluster
        actions: [Microsoft.ContainerService/managedClusters/read]
        scope: "${values.kubernetes_cluster_id}"
        phases: [create]
      - reason: Join the subnet
        if_field: [values.vnet_subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.vnet_subnet_id}"
        phases: [create, update]
        source: aks
      - reason: Join the subnet
        if_field: [values.pod_subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: "${values.pod_subnet_id}"
        phases: [create, update]
        source: aks
      - reason: Use the public address prefix
        if_field: [values.node_public_ip_prefix_id]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: "${values.node_public_ip_prefix_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Join the proximity placement group
        if_field: [values.proximity_placement_group_id]
        actions: [Microsoft.Compute/proximityPlacementGroups/write]
        scope: "${values.proximity_placement_group_id}"
        phases: [create, update]
        source: aks
      - reason: Use the capacity reservation
        if_field: [values.capacity_reservation_group_id]
        actions: [Microsoft.Compute/capacityReservationGroups/deploy/action]
        scope: "${values.capacity_reservation_group_id}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true
      - reason: Join the application security group
        if_field: [values.node_network_profile.application_security_group_ids]
        actions: [Microsoft.Network/applicationSecurityGroups/joinIpConfiguration/action]
        scope: "${values.node_network_profile.application_security_group_ids}"
        phases: [create, update]
        possible: true
        source: operations
        inferred: true
      - reason: Wait for the subnet to settle
        if_field: [values.vnet_subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/read]
        scope: "${values.vnet_subnet_id}"
        phases: [create]
      - reason: Wait for the subnet's network to settle
        if_field: [linked.vnet_subnet_id.virtual_network_name]
        actions: [Microsoft.Network/virtualNetworks/read]
        scope: "/subscriptions/${subscription}/resourceGroups/${linked.vnet_subnet_id.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${linked.vnet_subnet_id.virtual_network_name}"
        phases: [create]
      - reason: Wait for the subnet's network to settle
        if_field: [values.vnet_subnet_id]
        unless_field: [linked.vnet_subnet_id.virtual_network_name]
        actions: [Microsoft.Network/virtualNetworks/read]
        scope: "${values.vnet_subnet_id}"
        phases: [create]
      - reason: Wait for the subnet to settle
        if_field: [values.pod_subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/read]
        scope: "${values.pod_subnet_id}"
        phases: [create]
      - reason: Wait for the subnet's network to settle
        if_field: [linked.pod_subnet_id.virtual_network_name]
        actions: [Microsoft.Network/virtualNetworks/read]
        scope: "/subscriptions/${subscription}/resourceGroups/${linked.pod_subnet_id.resource_group_name}/providers/Microsoft.Network/virtualNetworks/${linked.pod_subnet_id.virtual_network_name}"
        phases: [create]
      - reason: Wait for the subnet's network to settle
        if_field: [values.pod_subnet_id]
        unless_field: [linked.pod_subnet_id.virtual_network_name]
        actions: [Microsoft.Network/virtualNetworks/read]
        scope: "${values.pod_subnet_id}"
        phases: [create]
      - reason: Replace the pool by way of a temporary one
        if_field: [values.temporary_name_for_rotation]
        actions:
          - Microsoft.ContainerService/managedClusters/agentPools/read
          - Microsoft.ContainerService/managedClusters/agentPools/write
          - Microsoft.ContainerService/managedClusters/agentPools/delete
        scope: "${values.kubernetes_cluster_id}/agentPools/${values.temporary_name_for_rotation}"
        phases: [update]
        possible: true
      - reason: Change the pool
        actions:
          - Microsoft.ContainerService/managedClusters/agentPools/read
          - Microsoft.ContainerService/managedClusters/agentPools/write
        phases: [update]

  azurerm_kubernetes_cluster_extension:
    arm_type: Microsoft.KubernetesConfiguration/extensions
    resources: ["${values.cluster_id}/providers/Microsoft.KubernetesConfiguration/extensions/${values.name}"]

  azurerm_kubernetes_flux_configuration:
    arm_type: Microsoft.KubernetesConfiguration/fluxConfigurations
    resources: ["${values.cluster_id}/providers/Microsoft.KubernetesConfiguration/fluxConfigurations/${values.name}"]

  azurerm_kubernetes_cluster_trusted_access_role_binding:
    arm_type: Microsoft.ContainerService/managedClusters/trustedAccessRoleBindings
    resources: ["${values.kubernetes_cluster_id}/trustedAccessRoleBindings/${values.name}"]

  azurerm_kubernetes_fleet_manager:
    arm_type: Microsoft.ContainerService/fleets
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ContainerService/fleets/${values.name}"]

  azurerm_kubernetes_fleet_member:
    arm_type: Microsoft.ContainerService/fleets/members
    resources: ["${values.kubernetes_fleet_id}/members/${values.name}"]
    needs:
      - reason: Join the cluster to the fleet
        actions:
          - Microsoft.ContainerService/managedClusters/read
          - Microsoft.ContainerService/managedClusters/write
          - Microsoft.ContainerService/managedClusters/listClusterUserCredential/action
        scope: "${values.kubernetes_cluster_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
