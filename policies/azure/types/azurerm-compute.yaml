schema: iamready.needs/v1
name: azurerm-compute
cloud: azure
about: What Terraform's virtual machines, disks and disk encryption sets need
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
  machine:
    - reason: Attach the network interface
      if_field: [values.network_interface_ids]
      actions: [Microsoft.Network/networkInterfaces/join/action]
      scope: "${values.network_interface_ids}"
      phases: [create]
      source: roles
      inferred: true
    - reason: Attach the network interface
      if_field: [values.network_interface_ids]
      actions: [Microsoft.Network/networkInterfaces/join/action]
      scope: "${values.network_interface_ids}"
      phases: [update]
      possible: true
      source: roles
      inferred: true
    - reason: Name the disk encryption set
      if_field: [values.os_disk.disk_encryption_set_id]
      actions: [Microsoft.Compute/diskEncryptionSets/read]
      scope: "${values.os_disk.disk_encryption_set_id}"
      phases: [create]
      source: roles
      inferred: true
    - reason: Join the proximity placement group
      if_field: [values.proximity_placement_group_id]
      actions: [Microsoft.Compute/proximityPlacementGroups/write]
      scope: "${values.proximity_placement_group_id}"
      phases: [create]
      possible: true
      source: roles
      inferred: true
    - reason: Join the availability set
      if_field: [values.availability_set_id]
      actions: [Microsoft.Compute/availabilitySets/write]
      scope: "${values.availability_set_id}"
      phases: [create]
      possible: true
      source: roles
      inferred: true
    - reason: Use the capacity reservation
      if_field: [values.capacity_reservation_group_id]
      actions: [Microsoft.Compute/capacityReservationGroups/deploy/action]
      scope: "${values.capacity_reservation_group_id}"
      phases: [create]
      possible: true
      source: operations
      inferred: true
    - reason: Read the machine's disk, as every read does
      actions: [Microsoft.Compute/disks/read]
      scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
    - reason: Read the machine's addresses; a refusal reads as none
      actions: [Microsoft.Network/networkInterfaces/read]
      scope: "${values.network_interface_ids}"
      possible: true
    - reason: Read the machine's public address; a refusal reads as none
      if_field: [linked.network_interface_ids.ip_configuration.public_ip_address_id]
      actions: [Microsoft.Network/publicIPAddresses/read]
      scope: "${linked.network_interface_ids.ip_configuration.public_ip_address_id}"
      possible: true
    - reason: See whether the machine is running
      actions: [Microsoft.Compute/virtualMachines/instanceView/read]
      phases: [update]
    - reason: Stop the machine for a change that needs it, and start it again
      actions:
        - Microsoft.Compute/virtualMachines/powerOff/action
        - Microsoft.Compute/virtualMachines/deallocate/action
        - Microsoft.Compute/virtualMachines/start/action
        - Microsoft.Compute/virtualMachines/vmSizes/read
      phases: [update]
      possible: true
    - reason: Change the machine's disk
      if_field: [changed.os_disk]
      actions: [Microsoft.Compute/disks/write]
      scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
      phases: [update]
      possible: true
    - reason: Delete the machine's disk, unless delete_os_disk_on_deletion is off
      actions: [Microsoft.Compute/disks/delete]
      scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
      phases: [delete]
      possible: true

types:
  azurerm_linux_virtual_machine:
    arm_type: Microsoft.Compute/virtualMachines
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/virtualMachines/${values.name}"]
    needs:
      - use: identities
      - use: machine

  azurerm_windows_virtual_machine:
    arm_type: Microsoft.Compute/virtualMachines
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/virtualMachines/${values.name}"]
    needs:
      - use: identities
      - use: machine

  azurerm_virtual_machine_extension:
    arm_type: Microsoft.Compute/virtualMachines/extensions
    resources: ["${values.virtual_machine_id}/extensions/${values.name}"]
    needs:
      - reason: Read the machine
        actions: [Microsoft.Compute/virtualMachines/read]
        scope: "${values.virtual_machine_id}"

  azurerm_managed_disk:
    arm_type: Microsoft.Compute/disks
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/disks/${values.name}"]
    needs:
      - reason: Name the disk encryption set
        if_field: [values.disk_encryption_set_id]
        actions: [Microsoft.Compute/diskEncryptionSets/read]
        scope: "${values.disk_encryption_set_id}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Copy the source disk
        if_field: [values.source_resource_id=*/disks/*]
        actions: [Microsoft.Compute/disks/beginGetAccess/action]
        scope: "${values.source_resource_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true
      - reason: Stop the machine that holds the disk, and start it again
        if_field: [changed.disk_size_gb, changed.storage_account_type, changed.disk_encryption_set_id, changed.tier]
        actions:
          - Microsoft.Compute/virtualMachines/read
          - Microsoft.Compute/virtualMachines/instanceView/read
          - Microsoft.Compute/virtualMachines/powerOff/action
          - Microsoft.Compute/virtualMachines/deallocate/action
          - Microsoft.Compute/virtualMachines/start/action
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
        phases: [update]
        possible: true

  azurerm_disk_encryption_set:
    arm_type: Microsoft.Compute/diskEncryptionSets
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/diskEncryptionSets/${values.name}"]
    needs:
      - use: identities
      - reason: Find the key's current version
        if_field: [values.auto_key_rotation_enabled=true]
        data_actions: [Microsoft.KeyVault/vaults/keys/read]
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
        phases: [create, update]
        possible: true
        inferred: true

  azurerm_proximity_placement_group:
    arm_type: Microsoft.Compute/proximityPlacementGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/proximityPlacementGroups/${values.name}"]

  azurerm_ssh_public_key:
    arm_type: Microsoft.Compute/sshPublicKeys
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/sshPublicKeys/${values.name}"]

  azurerm_availability_set:
    arm_type: Microsoft.Compute/availabilitySets
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/availabilitySets/${values.name}"]
    needs:
      - reason: Join the proximity placement group
        if_field: [values.proximity_placement_group_id]
        actions: [Microsoft.Compute/proximityPlacementGroups/write]
        scope: "${values.proximity_placement_group_id}"
        phases: [create]
        possible: true
        source: roles
        inferred: true

  azurerm_capacity_reservation_group:
    arm_type: Microsoft.Compute/capacityReservationGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/capacityReservationGroups/${values.name}"]

  azurerm_dedicated_host_group:
    arm_type: Microsoft.Compute/hostGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Compute/hostGroups/${values.name}"]
