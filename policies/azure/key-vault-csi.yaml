schema: iamready.workload/v1
name: key-vault-csi
cloud: azure
about: The Azure provider of the Secrets Store CSI driver, which mounts a key vault's secrets, keys and certificates in a pod
source: https://github.com/Azure/secrets-store-csi-driver-provider-azure/blob/d5f7cf5b598c2eede99ad3683de0ba10f7a8736b/pkg/provider/provider.go
variables:
  vault-name: { about: The vault's name; its id is looked up }
  vault: { about: The vault's resource id, default: "/subscriptions/${subscription}/resourceGroups/${vault-resource-group}/providers/Microsoft.KeyVault/vaults/${vault-name}" }
  vault-resource-group: { about: The vault's resource group }
  secret: { about: A secret's name }
  versioned-secret: { about: The name of a secret of which several versions are mounted }
  key: { about: A key's name }
  certificate: { about: A certificate's name }
features:
  secrets: { about: Secrets are mounted, default: true }
  secret-versions: { about: A secret has an objectVersionHistory above 1 }
  keys: { about: Public keys are mounted }
  certificates: { about: Certificates are mounted }
documents:
  secrets-store.csi.x-k8s.io/SecretProviderClass:
    select: [{ if_field: [spec.provider=azure] }]
    embedded: [spec.parameters.objects, &objects spec.parameters.objects.array]
    features:
      secrets: [{ each: *objects, if_field: [objectType=secret] }]
      secret-versions: [{ each: *objects, if_field: [objectVersionHistory], unless_field: &one-version [objectVersionHistory=0, objectVersionHistory=1, objectType=key, objectType=cert] }]
      keys: [{ each: *objects, if_field: [objectType=key] }]
      certificates: [{ each: *objects, if_field: [objectType=cert] }]
    variables:
      vault-name: { from: spec.parameters.keyvaultName }
      secret: { each: *objects, if_field: [objectType=secret], from: objectName }
      versioned-secret: { each: *objects, if_field: [objectVersionHistory], unless_field: *one-version, from: objectName }
      key: { each: *objects, if_field: [objectType=key], from: objectName }
      certificate: { each: *objects, if_field: [objectType=cert], from: objectName }
    # An identity of the nodes, else the pod's own token for clientID, else a Secret or a pod identity.
    principals:
      pod:
        - { if_field: [spec.parameters.useVMManagedIdentity=true], from: spec.parameters.userAssignedIdentityID, as: client/$0, otherwise: unknown }
        - { if_field: [spec.parameters.usePodIdentity=true], otherwise: unknown }
        - { unless_field: [spec.parameters.clientID], otherwise: unknown }
    service_accounts:
      - name: { each: related.pods, if_field: [/spec.parameters.clientID], unless_field: &no-token [/spec.parameters.useVMManagedIdentity=true, /spec.parameters.usePodIdentity=true, /spec.parameters.useAzureTokenProxy=true], from: serviceAccountName, value: default }
        namespace: { from: metadata.namespace }
        role: { from: spec.parameters.clientID, as: client/$0, unless_field: *no-token }
    unchecked:
      spec.parameters.useAzureTokenProxy: [{ if_field: [spec.parameters.useAzureTokenProxy=true] }]
      objectVersionHistory: [{ each: *objects, if_field: [objectVersionHistory], unless_field: [objectVersionHistory=0, objectVersionHistory=1, objectType=secret] }]
unseen:
  - the vault's firewall, and whether its objects exist
identities:
  pod:
    about: The identity that the SecretProviderClass names
    runs_on: pod
    needs:
      - reason: Mount a secret
        when: [secrets]
        data_actions: [Microsoft.KeyVault/vaults/secrets/getSecret/action]
        scope: ${vault}${?/secrets/${secret}}
      - reason: List a secret's versions
        when: [secret-versions]
        data_actions: [Microsoft.KeyVault/vaults/secrets/readMetadata/action]
        scope: ${vault}${?/secrets/${versioned-secret}}
      - reason: Mount a public key
        when: [keys]
        data_actions: [Microsoft.KeyVault/vaults/keys/read]
        scope: ${vault}${?/keys/${key}}
      - reason: Mount a certificate
        when: [certificates]
        data_actions: [Microsoft.KeyVault/vaults/certificates/read]
        scope: ${vault}${?/certificates/${certificate}}
