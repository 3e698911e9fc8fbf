schema: iamready.workload/v1
name: aks-aci-connector
cloud: azure
about: AKS virtual nodes, which run pods in Container Instances
sources:
  network: https://github.com/virtual-kubelet/azure-aci/blob/382bbaad88c3/pkg/network/aci_network.go
  client: https://github.com/virtual-kubelet/azure-aci/blob/382bbaad88c3/pkg/client/client_apis.go
  linked: https://github.com/kubernetes-sigs/azurefile-csi-driver/pull/2495
source: network
variables:
  cluster: { about: The cluster's resource id; the rest is discovered from it }
  subnet: { about: The resource id of the virtual nodes' subnet }
  node-resource-group: { about: The resource group that AKS made for the cluster }
  security-group: { about: The resource id of the subnet's network security group }
  nat-gateway: { about: The resource id of the subnet's NAT gateway }
features:
  undelegated-subnet: { about: "The subnet is not yet delegated to Container Instances, so the connector does that" }
  security-group: { about: The undelegated subnet has a network security group }
  nat-gateway: { about: The undelegated subnet has a NAT gateway }
unseen:
  - quotas
  - the subnet's service links
  - an undelegated subnet's security group and NAT gateway (--with security-group and --with nat-gateway check them)
after_fix:
  about: Once the role has taken effect, restart the connector
  command: kubectl --namespace kube-system rollout restart deployment aci-connector-linux
identities:
  connector:
    about: The add-on's own identity, which is neither the control plane's nor the kubelet's
    principal: aks/add-on/aciConnectorLinux
    created_when: []
    needs:
      - reason: Find the subnet at start-up; without it the connector crashes
        actions: [Microsoft.Network/virtualNetworks/subnets/read]
        scope: ${subnet}
        phases: [create, run]
      - reason: Delegate the subnet to Container Instances
        when: [undelegated-subnet]
        actions: [Microsoft.Network/virtualNetworks/subnets/write]
        scope: ${subnet}
        phases: [create]
      # The connector writes the whole subnet back, so Azure checks what the subnet links to. It refuses one with a route table.
      - reason: Keep the subnet's security group while delegating it
        when: [undelegated-subnet, security-group]
        actions: [Microsoft.Network/networkSecurityGroups/join/action]
        scope: ${security-group}
        phases: [create]
        source: linked
        inferred: true
      - reason: Keep the subnet's NAT gateway while delegating it
        when: [undelegated-subnet, nat-gateway]
        actions: [Microsoft.Network/natGateways/join/action]
        scope: ${nat-gateway}
        phases: [create]
        source: linked
        inferred: true
      - reason: Put each pod in the subnet
        actions: [Microsoft.Network/virtualNetworks/subnets/join/action]
        scope: ${subnet}
        phases: [run]
        inferred: true
      - reason: Run pods as container groups, with their logs and exec
        actions:
          - Microsoft.ContainerInstance/containerGroups/read
          - Microsoft.ContainerInstance/containerGroups/write
          - Microsoft.ContainerInstance/containerGroups/delete
          - Microsoft.ContainerInstance/containerGroups/containers/logs/read
          - Microsoft.ContainerInstance/containerGroups/containers/exec/action
        scope: /subscriptions/${subscription}/resourceGroups/${node-resource-group}
        granted_by: platform
        source: client
