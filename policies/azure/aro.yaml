schema: iamready.workload/v1
name: aro
cloud: azure
about: An Azure Red Hat OpenShift cluster with a service principal
sources:
  cli: https://github.com/Azure/ARO-RP/blob/668755cf59fa/python/az/aro/azext_aro/custom.py
  validation: https://github.com/Azure/ARO-RP/blob/668755cf59fa/pkg/validate/dynamic/dynamic.go
  encryption: https://github.com/Azure/ARO-RP/blob/668755cf59fa/pkg/validate/dynamic/diskencryptionset.go
source: validation
variables:
  resource-group: { about: "The resource group of the cluster resource. Unset, the whole subscription is checked" }
  vnet-resource-group: { about: The virtual network's resource group, default: "${resource-group}" }
  vnet: { about: The resource id of the virtual network, default: &network-group "/subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}" }
  subnet: { about: The resource ids of the master and worker subnets, default: "${vnet}" }
  route-table: { about: The resource id of the subnets' route table, default: *network-group }
  nat-gateway: { about: The resource id of the subnets' NAT gateway, default: *network-group }
  security-group: { about: The resource id of your network security group, default: *network-group }
  disk-encryption-set: { about: The resource id of the disk encryption set, default: "/subscriptions/${subscription}" }
features:
  preassigned-roles: { about: "You give the cluster and the resource provider their roles, as with Terraform or Bicep; `az aro create` does it otherwise" }
  route-table: { about: A subnet has a route table }
  nat-gateway: { about: A subnet has a NAT gateway }
  security-group: { about: The subnets keep your own network security group (--enable-preconfigured-nsg) }
  disk-encryption: { about: Disks are encrypted with your own key (--disk-encryption-set) }
unseen:
  - quotas
  - Microsoft Entra permissions, which `az aro create` needs to find or make the service principals
  - the operators' identities of a cluster with managed identities

identities:
  installer:
    about: Whoever creates the cluster
    principal: self
    needs:
      - reason: Create the cluster, and watch it
        actions: [Microsoft.RedHatOpenShift/openShiftClusters/read, Microsoft.RedHatOpenShift/openShiftClusters/write]
        scope: &group /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
        phases: [create, update]
        source: cli
      - reason: Fetch the cluster's first password
        actions: [Microsoft.RedHatOpenShift/openShiftClusters/listCredentials/action]
        scope: *group
        phases: [run]
        source: cli
      - reason: Delete the cluster
        actions: [Microsoft.RedHatOpenShift/openShiftClusters/read, Microsoft.RedHatOpenShift/openShiftClusters/delete]
        scope: *group
        phases: [delete]
        source: cli
      - reason: Find what is attached to the subnets
        actions: [Microsoft.Network/virtualNetworks/subnets/read]
        scope: ${subnet}
        phases: [create, update]
        source: cli
      - use: assign-roles
        unless: [preassigned-roles]
        phases: [create]
  cluster:
    about: The cluster's service principal
    when: [preassigned-roles]
    needs:
      - use: both
      - reason: Work in the virtual network
        actions: [Microsoft.Network/virtualNetworks/join/action, Microsoft.Network/virtualNetworks/write]
        scope: ${vnet}
      - reason: Change the subnets' route table
        when: [route-table]
        actions: [Microsoft.Network/routeTables/write]
        scope: ${route-table}
      - reason: Change the subnets' NAT gateway
        when: [nat-gateway]
        actions: [Microsoft.Network/natGateways/read, Microsoft.Network/natGateways/write]
        scope: ${nat-gateway}
  resource-provider:
    about: The service principal "Azure Red Hat OpenShift RP" of your tenant
    when: [preassigned-roles]
    needs:
      - use: both
      - reason: Check your security group
        when: [security-group]
        actions: [Microsoft.Network/networkSecurityGroups/read]
        scope: ${security-group}

sets:
  both:
    - reason: Check the virtual network
      actions: [Microsoft.Network/virtualNetworks/read]
      scope: ${vnet}
    - reason: Put machines in the subnets, and attach the cluster's security group
      actions:
        - Microsoft.Network/virtualNetworks/subnets/read
        - Microsoft.Network/virtualNetworks/subnets/write
        - Microsoft.Network/virtualNetworks/subnets/join/action
      scope: ${subnet}
    - reason: Keep the route table attached when a subnet is written
      when: [route-table]
      actions: [Microsoft.Network/routeTables/read, Microsoft.Network/routeTables/join/action]
      scope: ${route-table}
    - reason: Keep the NAT gateway attached when a subnet is written
      when: [nat-gateway]
      actions: [Microsoft.Network/natGateways/join/action]
      scope: ${nat-gateway}
    - reason: Keep your security group attached when a subnet is written
      when: [security-group]
      actions: [Microsoft.Network/networkSecurityGroups/join/action]
      scope: ${security-group}
    - reason: Encrypt disks with your key
      when: [disk-encryption]
      actions: [Microsoft.Compute/diskEncryptionSets/read]
      scope: ${disk-encryption-set}
      source: encryption

  # Contributor cannot do this: https://github.com/Azure/ARO-RP/issues/1893
  assign-roles:
    - { use: network-contributor, vars: { target: "${vnet}" } }
    - { use: network-contributor, when: [route-table], vars: { target: "${route-table}" } }
    - { use: network-contributor, when: [nat-gateway], vars: { target: "${nat-gateway}" } }
    - { use: network-contributor, when: [security-group], vars: { target: "${security-group}" } }
    - reason: Make the cluster and the resource provider Readers of the disk encryption set
      when: [disk-encryption]
      actions: [Microsoft.Authorization/roleAssignments/read, Microsoft.Authorization/roleAssignments/write, Microsoft.Compute/diskEncryptionSets/read]
      scope: ${disk-encryption-set}
      context:
        "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": acdd72a7-3385-48ef-bd42-f606fba81ae7
        "@Request[Microsoft.Authorization/roleAssignments:PrincipalType]": ServicePrincipal
      source: cli

  network-contributor:
    - reason: Make the cluster and the resource provider Network Contributors
      actions: [Microsoft.Authorization/roleAssignments/read, Microsoft.Authorization/roleAssignments/write]
      scope: ${target}
      context:
        "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]": 4d97b98b-1d4f-4787-a291-c67834d212e7
        "@Request[Microsoft.Authorization/roleAssignments:PrincipalType]": ServicePrincipal
      source: cli
