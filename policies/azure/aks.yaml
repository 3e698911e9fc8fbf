schema: iamready.workload/v1
name: aks
cloud: azure
about: Azure Kubernetes Service, with what you bring to it from outside its node resource group
sources:
  permissions: https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8f/articles/aks/aks-service-permissions.md
  identities: https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8f/articles/aks/managed-identity-overview.md
  kubenet: https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8f/articles/aks/configure-kubenet.md
  private: https://github.com/MicrosoftDocs/azure-aks-docs/blob/fb060abe6a8f/articles/aks/private-clusters.md
  keys: https://github.com/MicrosoftDocs/azure-aks-docs/blob/00c95833a1ae/articles/aks/azure-disk-customer-managed-keys.md
  route-table: https://github.com/Azure/AKS-Construction/issues/501
  agic: https://github.com/Azure/application-gateway-kubernetes-ingress/blob/f42103da8b3d/pkg/azure/client.go
  agic-join: https://github.com/MicrosoftDocs/azure-docs/issues/118849
  pod-identity: https://github.com/Azure/aad-pod-identity/blob/e4e7eab22ca4/pkg/cloudprovider/vmss.go
source: permissions
variables:
  cluster: { about: The cluster's resource id; what it shows of itself is discovered from it }
  resource-group: { about: "The cluster's resource group. Unset, the whole subscription is checked" }
  node-resource-group: { about: The resource group that AKS made for the cluster }
  node-subnet: { about: The resource id of a node or pod subnet of your own }
  vnet: { about: The resource id of the nodes' virtual network }
  route-table: { about: The resource id of the node subnet's route table }
  acr: { about: The resource id of a container registry }
  private-dns-zone: { about: The resource id of your own private DNS zone for the API server }
  disk-encryption-set: { about: The resource id of the disk encryption set }
  public-ip: { about: The resource id of an outbound address of your own }
  public-ip-prefix: { about: The resource id of an outbound address prefix of your own }
  cluster-identity: { about: The resource id of the control plane's user-assigned identity }
  kubelet-identity: { about: The resource id of a kubelet identity of your own }
  pod-identity: { about: "The resource id of an identity for pods, if it is outside the node resource group" }
  workspace: { about: The resource id of the Log Analytics workspace }
  workspace-resource-group: { about: The workspace's resource group }
  gateway: { about: The resource id of an application gateway of your own }
  gateway-subnet: { about: The resource id of the application gateway's subnet }
features:
  node-subnet: { about: Nodes are in a subnet of your own }
  kubenet: { about: The network plugin is kubenet }
  route-table: { about: Kubenet keeps its routes in a route table of your own }
  acr: { about: Nodes pull images from a container registry }
  acr-abac: { about: "The registry has repository permissions (ABAC), so AcrPull does not count" }
  private-dns-zone: { about: A private cluster with a DNS zone of your own }
  disk-encryption-set: { about: Disks are encrypted with your own key }
  public-ip: { about: Outbound traffic uses addresses of your own }
  public-ip-prefix: { about: Outbound traffic uses address prefixes of your own }
  cluster-identity: { about: The control plane has a user-assigned identity }
  kubelet-identity: { about: The kubelet has an identity of your own }
  pod-identity: { about: "AAD Pod Identity in its standard mode, which acts as the kubelet" }
  monitoring: { about: Container insights }
  agic: { about: The application gateway ingress add-on }
  gateway: { about: The ingress add-on uses an application gateway of your own }
  gateway-subnet: { about: The application gateway is in a subnet of your own }
  assign-roles: { about: "The deployer gives the cluster its roles on the subnet and registry, as `az aks create` does" }
documents:
  aks-cluster:
    features:
      kubenet: [{ if_field: [networkProfile.networkPlugin=kubenet] }]
      monitoring: [{ if_field: &monitoring [addonProfiles.omsagent.enabled=true] }]
      agic: [{ if_field: &agic [addonProfiles.ingressApplicationGateway.enabled=true] }]
    variables:
      node-subnet: { from: [agentPoolProfiles.vnetSubnetID, agentPoolProfiles.podSubnetID] }
      kubelet-identity: { from: identityProfile.kubeletidentity.resourceId }
      # It may also be `system` or `none`.
      private-dns-zone: { from: apiServerAccessProfile.privateDNSZone, if_field: [apiServerAccessProfile.privateDNSZone=/*] }
      disk-encryption-set: { from: diskEncryptionSetID }
      public-ip: { from: networkProfile.loadBalancerProfile.outboundIPs.publicIPs.id }
      public-ip-prefix: { from: networkProfile.loadBalancerProfile.outboundIPPrefixes.publicIPPrefixes.id }
      workspace: { from: addonProfiles.omsagent.config.logAnalyticsWorkspaceResourceID, if_field: *monitoring }
      gateway:
        from: addonProfiles.ingressApplicationGateway.config.effectiveApplicationGatewayId
        or: addonProfiles.ingressApplicationGateway.config.applicationGatewayId
        if_field: *agic
      gateway-subnet: { from: addonProfiles.ingressApplicationGateway.config.subnetId, if_field: *agic }
unseen: [quotas, Azure Policy, virtual nodes (check aks-aci-connector)]
identities:
  deployer:
    about: Whoever creates and updates the cluster
    principal: self
    needs:
      - reason: Create, read and update the cluster
        actions: [Microsoft.ContainerService/managedClusters/read, Microsoft.ContainerService/managedClusters/write]
        scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
        phases: [create, update]
        inferred: true
      - reason: Delete the cluster
        actions: [Microsoft.ContainerService/managedClusters/delete]
        scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
        phases: [delete]
        inferred: true
      # An update sends the whole cluster again, so it meets every linked check that creating it did.
      - use: linked
        phases: [create, update]
      - use: role-assignments
        when: [assign-roles]
        phases: [create]
  cluster:
    about: The control plane's identity
    principal: aks/control-plane
    created_when: []
    needs:
      - reason: Run nodes, load balancers, routes and volumes in the node resource group
        actions:
          - Microsoft.Compute/disks/read
          - Microsoft.Compute/disks/write
          - Microsoft.Compute/disks/delete
          - Microsoft.Compute/snapshots/read
          - Microsoft.Compute/snapshots/write
          - Microsoft.Compute/snapshots/delete
          - Microsoft.Compute/virtualMachines/read
          - Microsoft.Compute/virtualMachines/write
          - Microsoft.Compute/virtualMachineScaleSets/read
          - Microsoft.Compute/virtualMachineScaleSets/write
          - Microsoft.Compute/virtualMachineScaleSets/delete
          - Microsoft.Compute/virtualMachineScaleSets/virtualMachines/read
          - Microsoft.Compute/virtualMachineScaleSets/virtualMachines/write
          - Microsoft.Compute/virtualMachineScaleSets/virtualMachines/instanceView/read
          - Microsoft.Compute/virtualMachineScaleSets/virtualMachines/networkInterfaces/read
          - Microsoft.Compute/virtualMachineScaleSets/virtualMachines/networkInterfaces/ipConfigurations/publicIPAddresses/read
          - Microsoft.Network/loadBalancers/read
          - Microsoft.Network/loadBalancers/write
          - Microsoft.Network/loadBalancers/delete
          - Microsoft.Network/networkInterfaces/read
          - Microsoft.Network/networkInterfaces/write
          - Microsoft.Network/networkSecurityGroups/read
          - Microsoft.Network/networkSecurityGroups/write
          - Microsoft.Network/publicIPAddresses/read
          - Microsoft.Network/publicIPAddresses/write
          - Microsoft.Network/publicIPAddresses/delete
          - Microsoft.Network/publicIPAddresses/join/action
          - Microsoft.Network/routeTables/read
          - Microsoft.Network/routeTables/write
          - Microsoft.Network/routeTables/routes/read
          - Microsoft.Network/routeTables/routes/write
          - Microsoft.Network/routeTables/routes/delete
          - Microsoft.Network/virtualNetworks/read
          - Microsoft.Network/virtualNetworks/subnets/read
          - Microsoft.Storage/storageAccounts/read
          - Microsoft.Storage/storageAccounts/write
          - Microsoft.Storage/storageAccounts/delete
          - Microsoft.Storage/storageAccounts/listKeys/action
        scope: /subscriptions/${subscription}/resourceGroups/${node-resource-group}
        granted_by: platform
      - reason: Put nodes and internal load balancers in your subnet
        when: [node-subnet]
        actions: [Microsoft.Network/virtualNetworks/subnets/read, Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: ${node-subnet}
      - reason: Keep a route to each node's pods
        when: [route-table]
        actions: [Microsoft.Network/routeTables/routes/read, Microsoft.Network/routeTables/routes/write]
        scope: ${route-table}
        source: kubenet
      - reason: Read and update the route table as a whole
        when: [route-table]
        actions: [Microsoft.Network/routeTables/read, Microsoft.Network/routeTables/write]
        scope: ${route-table}
        source: route-table
      # The page asks for Private DNS Zone Contributor on the zone and Network Contributor on the network.
      - reason: Keep the API server's record and network link in your zone
        when: [private-dns-zone]
        actions:
          - Microsoft.Network/privateDnsZones/read
          - Microsoft.Network/privateDnsZones/A/read
          - Microsoft.Network/privateDnsZones/A/write
          - Microsoft.Network/privateDnsZones/virtualNetworkLinks/read
          - Microsoft.Network/privateDnsZones/virtualNetworkLinks/write
        scope: ${private-dns-zone}
        source: private
        inferred: true
      - reason: Link your zone to the nodes' network
        when: [private-dns-zone, node-subnet]
        actions: [Microsoft.Network/virtualNetworks/join/action]
        scope: ${vnet}
        phases: [create]
        source: private
        inferred: true
      - reason: Encrypt new disks with your key
        when: [disk-encryption-set]
        actions: [Microsoft.Compute/diskEncryptionSets/read]
        scope: ${disk-encryption-set}
        source: keys
      - reason: Keep your address on the load balancer
        when: [public-ip]
        actions: [Microsoft.Network/publicIPAddresses/join/action]
        scope: ${public-ip}
        inferred: true
      - reason: Keep your address prefix on the load balancer
        when: [public-ip-prefix]
        actions: [Microsoft.Network/publicIPPrefixes/join/action]
        scope: ${public-ip-prefix}
        inferred: true
      - reason: Give nodes your kubelet identity
        when: [kubelet-identity]
        actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
        scope: ${kubelet-identity}
        source: identities
        inferred: true
  kubelet:
    about: The nodes' identity, which pulls images
    principal: aks/kubelet
    created_when: []
    when_any: [acr, acr-abac, pod-identity]
    needs:
      - reason: Pull images
        when: [acr]
        unless: [acr-abac]
        actions: [Microsoft.ContainerRegistry/registries/pull/read]
        scope: ${acr}
        phases: [run]
      - reason: Pull images from a registry with repository permissions
        when: [acr-abac]
        data_actions:
          - Microsoft.ContainerRegistry/registries/repositories/content/read
          - Microsoft.ContainerRegistry/registries/repositories/metadata/read
        scope: ${acr}
        phases: [run]
      - reason: Put each pod's identity on its node's scale set
        when: [pod-identity]
        actions: [Microsoft.Compute/virtualMachineScaleSets/read, Microsoft.Compute/virtualMachineScaleSets/write]
        scope: /subscriptions/${subscription}/resourceGroups/${node-resource-group}
        phases: [run]
        source: pod-identity
      - reason: Hand out the pods' identities
        when: [pod-identity]
        actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
        scope: ${pod-identity|/subscriptions/${subscription}/resourceGroups/${node-resource-group}}
        phases: [run]
        source: pod-identity
        inferred: true
  ingress:
    about: The application gateway add-on's own identity
    principal: aks/add-on/ingressApplicationGateway
    created_when: []
    when_any: [agic, gateway, gateway-subnet]
    needs:
      - reason: Configure the gateway that AKS made
        unless: [gateway]
        actions:
          - Microsoft.Network/applicationGateways/read
          - Microsoft.Network/applicationGateways/write
          - Microsoft.Network/publicIPAddresses/read
        scope: /subscriptions/${subscription}/resourceGroups/${node-resource-group}
        granted_by: platform
        source: agic
      - reason: Configure your gateway
        when: [gateway]
        actions: [Microsoft.Network/applicationGateways/read, Microsoft.Network/applicationGateways/write]
        scope: ${gateway}
        source: agic
      - reason: Keep the gateway in its subnet
        when_any: [gateway, gateway-subnet, node-subnet]
        actions: [Microsoft.Network/virtualNetworks/subnets/read, Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: ${gateway-subnet}
        source: agic-join
      - reason: Give the gateway's subnet the routes to pods
        when: [kubenet]
        when_any: [gateway, gateway-subnet, node-subnet]
        actions: [Microsoft.Network/virtualNetworks/subnets/write]
        scope: ${gateway-subnet}
        source: agic
      - reason: Attach your route table to the gateway's subnet
        when: [route-table]
        actions: [Microsoft.Network/routeTables/read, Microsoft.Network/routeTables/join/action]
        scope: ${route-table}
        source: agic
        inferred: true
sets:
  linked:
    - reason: Put the cluster in your subnet
      when: [node-subnet]
      actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
      scope: ${node-subnet}
    - reason: Give the control plane your identity
      when: [cluster-identity]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: ${cluster-identity}
      inferred: true
    - reason: Give the kubelet your identity
      when: [kubelet-identity]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: ${kubelet-identity}
      inferred: true
    - reason: Name your disk encryption set
      when: [disk-encryption-set]
      actions: [Microsoft.Compute/diskEncryptionSets/read]
      scope: ${disk-encryption-set}
    - reason: Name your outbound address
      when: [public-ip]
      actions: [Microsoft.Network/publicIPAddresses/join/action]
      scope: ${public-ip}
    - reason: Name your outbound address prefix
      when: [public-ip-prefix]
      actions: [Microsoft.Network/publicIPPrefixes/join/action]
      scope: ${public-ip-prefix}
    - reason: Connect the cluster to the workspace
      when: [monitoring]
      actions:
        - Microsoft.OperationalInsights/workspaces/read
        - Microsoft.OperationalInsights/workspaces/sharedKeys/read
      scope: ${workspace|/subscriptions/${subscription}}
    - reason: Add the container insights solution beside the workspace
      when: [monitoring]
      actions: [Microsoft.OperationsManagement/solutions/read, Microsoft.OperationsManagement/solutions/write]
      scope: /subscriptions/${subscription}${?/resourceGroups/${workspace-resource-group}}
      phases: [create]
    - reason: Hand your gateway to the add-on
      when: [gateway]
      actions: [Microsoft.Network/applicationGateways/read, Microsoft.Network/applicationGateways/write]
      scope: ${gateway}
    - reason: Put the gateway in your subnet
      when: [gateway-subnet]
      actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
      scope: ${gateway-subnet}
  role-assignments:
    - reason: Give the control plane Network Contributor on your subnet
      when: [node-subnet]
      actions: [Microsoft.Authorization/roleAssignments/write]
      scope: ${node-subnet}
      context:
        "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": 4d97b98b-1d4f-4787-a291-c67834d212e7
        "@Request[Microsoft.Authorization/roleAssignments:PrincipalType]": ServicePrincipal
      source: kubenet
    - reason: Give the kubelet AcrPull on the registry
      when: [acr]
      unless: [acr-abac]
      actions: [Microsoft.Authorization/roleAssignments/write]
      scope: ${acr}
      context:
        "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": 7f951dda-4ed3-4680-a7ca-43fe172d538d
        "@Request[Microsoft.Authorization/roleAssignments:PrincipalType]": ServicePrincipal
      inferred: true
