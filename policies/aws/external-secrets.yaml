# Secrets Manager ends each ARN with a hyphen and six random characters.
schema: iamready.workload/v1
name: external-secrets
cloud: aws
about: The External Secrets Operator, which copies secrets between AWS and the cluster
sources:
  secrets: https://github.com/external-secrets/external-secrets/blob/cc5bfbc2234ace9cb0caff4ea89c435cf517b27b/providers/v1/aws/secretsmanager/secretsmanager.go
  parameters: https://github.com/external-secrets/external-secrets/blob/cc5bfbc2234ace9cb0caff4ea89c435cf517b27b/providers/v1/aws/parameterstore/parameterstore.go
  parameter-guide: https://github.com/external-secrets/external-secrets/blob/cc5bfbc2234ace9cb0caff4ea89c435cf517b27b/docs/provider/aws-parameter-store.md
  auth: https://github.com/external-secrets/external-secrets/blob/cc5bfbc2234ace9cb0caff4ea89c435cf517b27b/providers/v1/aws/auth/auth.go
  ecr: https://github.com/external-secrets/external-secrets/blob/cc5bfbc2234ace9cb0caff4ea89c435cf517b27b/generators/v1/ecr/ecr.go
  api: https://github.com/boto/botocore
  parameter-keys: https://github.com/awsdocs/aws-kms-developer-guide/blob/38281913dc98580974493b2f5194abcd5125d1e0/doc_source/services-parameter-store.md
source: secrets
variables:
  prefix: { about: What the store puts before the name of each secret or parameter }
  secret: { about: A secret's name }
  secret-arn: { about: A secret's full ARN }
  parameter: { about: "A parameter's name without its leading slash, or its ARN" }
  secret-path: { about: How the names of the secrets that are found begin }
  parameter-path: { about: "The folder in which parameters are found, without its leading slash" }
  pushed-secret: { about: The name of a secret that a PushSecret writes }
  pushed-parameter: { about: "The name of a parameter that a PushSecret writes, without its leading slash" }
  secret-key: { about: The id or ARN of the key that encrypts secrets }
  parameter-key: { about: The id or ARN of the key that encrypts parameters }
  repository: { about: The name or ARN of an ECR repository that the token is used on }
  store-role: { about: The name or ARN of the role that a store or generator names }
features:
  secrets-manager: { about: Secrets are read from Secrets Manager by name, default: true }
  secrets-by-arn: { about: Secrets are read from Secrets Manager by their full ARN }
  secret-metadata: { about: "A secret's tags are read, with metadataPolicy: Fetch" }
  find-secrets: { about: Secrets are chosen with dataFrom.find }
  batch-secrets: { about: "A find in Secrets Manager has a path, or tags and no name" }
  parameter-store: { about: Parameters are read from Parameter Store }
  parameter-metadata: { about: "A parameter's tags are read, with metadataPolicy: Fetch" }
  find-parameters: { about: Parameters are chosen with dataFrom.find.name }
  find-tagged-parameters: { about: Parameters are chosen with dataFrom.find.tags and no name }
  push-secrets: { about: A PushSecret writes to Secrets Manager }
  push-parameters: { about: A PushSecret writes to Parameter Store }
  push-delete: { about: "A PushSecret has deletionPolicy: Delete" }
  push-tags: { about: A PushSecret sets tags of your own }
  push-policy: { about: A PushSecret gives its secret a resource policy }
  push-replicas: { about: A PushSecret copies its secret to other regions }
  advanced-parameters: { about: Parameters are pushed in the advanced tier }
  encrypted-secrets: { about: Secrets are encrypted with a customer managed key }
  encrypted-parameters: { about: Parameters are encrypted with a customer managed key }
  ecr-token: { about: An ECRAuthorizationToken generator for private registries }
  ecr-pull: { about: The generator's token is used to pull }
  ecr-public-token: { about: "An ECRAuthorizationToken generator with scope: public" }
  assume-role: { about: The store or generator names a role to assume }
  session-tags: { about: The store tags the session of the role that it assumes }
documents:
  terraform/aws_iam_role:
    # A role that reads neither store itself leads on to another, or is for a generator.
    select:
      - { unless_field: [related.grants.actions=sts:AssumeRole, related.grants.actions=ecr:*] }
      - { if_field: [related.grants.actions=secretsmanager:*, related.grants.actions=ssm:*] }
    features:
      secrets-manager: [{ if_field: [related.grants.actions=secretsmanager:*] }, { unless_field: [related.grants.actions=ssm:*] }]
      parameter-store: [{ if_field: [related.grants.actions=ssm:*], unless_field: [related.grants.actions=secretsmanager:*] }]
    variables:
      secret: { each: related.grants, if_field: [actions=secretsmanager:Get*], from: resources, match: '.*:secret:([^*?]+?)(?:-\?{6}|-?\*)', as: "${1}" }
      parameter: { each: related.grants, if_field: [actions=ssm:GetParameter*], from: resources, match: ".*:parameter/(.+)", as: "${1}" }
    assumed:
      related.grants: Where nothing else names its secrets, External Secrets reads those in its role's policy
  chart/external-secrets:
    # The chart serves any store, so only a role says that it is for AWS.
    select: [{ if_field: [values.serviceAccount.annotations.eks.amazonaws.com/role-arn] }]
    service_accounts: [{ at: values.serviceAccount, name: { from: release.fullname, otherwise: unknown } }]
  external-secrets.io/SecretStore: &store
    select: [{ if_field: [spec.provider.aws] }]
    features:
      # A store that no object among the files uses is checked for any name.
      secrets-manager: [{ if_field: [spec.provider.aws.service=SecretsManager], unless_field: [related.parts] }]
      parameter-store: [{ if_field: [spec.provider.aws.service=ParameterStore], unless_field: [related.parts] }]
      assume-role: [{ if_field: [spec.provider.aws.role] }]
      session-tags: [{ if_field: [spec.provider.aws.sessionTags, spec.provider.aws.sessionTagsPolicy=Simple, spec.provider.aws.sessionTagsPolicy=Custom] }]
    variables:
      region: { from: spec.provider.aws.region }
      store-role: { from: spec.provider.aws.role }
      prefix:
        - { if_field: [spec.provider.aws.service=ParameterStore], from: spec.provider.aws.prefix, match: "/?(.*)", as: "${1}" }
        - { from: spec.provider.aws.prefix }
    service_accounts:
      - name: { from: spec.provider.aws.auth.jwt.serviceAccountRef.name }
        namespace:
          - { if_field: [kind=SecretStore], from: metadata.namespace }
          - { if_field: [kind=ClusterSecretStore], from: spec.provider.aws.auth.jwt.serviceAccountRef.namespace }
    principals:
      controller: { if_field: [spec.provider.aws.auth.secretRef], unless_field: [spec.provider.aws.auth.jwt], otherwise: unknown }
    unchecked:
      spec.provider.aws.service: [{ unless_field: [spec.provider.aws.service=SecretsManager, spec.provider.aws.service=ParameterStore] }]
      spec.provider.aws.additionalRoles: [{ if_field: [spec.provider.aws.additionalRoles] }]
    requests:
      - { actions: [sts:AssumeRole], context: { sts:ExternalId: { from: spec.provider.aws.externalID, otherwise: absent } } }
  external-secrets.io/ClusterSecretStore: *store
  external-secrets.io/ExternalSecret:
    part_of: spec.secretStoreRef
    features: &reading
      secrets-manager:
        - each: &reads [spec.data.remoteRef, spec.dataFrom.extract, spec.externalSecretSpec.data.remoteRef, spec.externalSecretSpec.dataFrom.extract]
          if_field: &in-secrets [/related.whole.spec.provider.aws.service=SecretsManager]
          unless_field: ["key=arn:*-??????"]
      secrets-by-arn: [{ each: *reads, if_field: ["key=arn:*:secretsmanager:*-??????"] }]
      secret-metadata: &metadata [{ each: *reads, if_field: [metadataPolicy=Fetch] }]
      parameter-metadata: *metadata
      parameter-store: [{ each: *reads, if_field: &in-parameters [/related.whole.spec.provider.aws.service=ParameterStore] }]
      find-secrets: [{ each: &finds [spec.dataFrom.find, spec.externalSecretSpec.dataFrom.find], if_field: *in-secrets }]
      batch-secrets: [{ each: *finds, if_field: [path] }, { each: *finds, unless_field: [name] }]
      find-parameters: [{ each: *finds, if_field: [name], unless_field: *in-secrets }]
      find-tagged-parameters: [{ each: *finds, if_field: *in-parameters, unless_field: [name] }]
    variables: &names
      secret: { each: *reads, if_field: *in-secrets, unless_field: ["key=arn:*-??????"], from: key }
      secret-arn: { each: *reads, if_field: ["key=arn:*:secretsmanager:*-??????"], from: key }
      parameter:
        - { each: *reads, if_field: [/related.whole.spec.provider.aws.prefix], unless_field: *in-secrets, from: key }
        - { each: *reads, if_field: *in-parameters, from: key, match: &parameter '/?(.*?)(?::\d+)?', as: "${1}" }
      secret-path: { each: *finds, if_field: *in-secrets, from: path, otherwise: unknown }
      parameter-path: { each: *finds, if_field: *in-parameters, from: path, match: *parameter, as: "${1}", otherwise: unknown }
    unchecked:
      sourceRef.storeRef: [{ if_field: [spec.data.sourceRef.storeRef, spec.dataFrom.sourceRef.storeRef] }]
  external-secrets.io/ClusterExternalSecret:
    part_of: spec.externalSecretSpec.secretStoreRef
    features: *reading
    variables: *names
  external-secrets.io/PushSecret:
    part_of: spec.secretStoreRefs
    features:
      push-secrets: [{ if_field: *in-secrets }]
      push-parameters: [{ if_field: *in-parameters }]
      push-delete: [{ if_field: [spec.deletionPolicy=Delete] }]
      push-tags: [{ each: &options [spec.data.metadata.spec, spec.dataTo.metadata.spec], if_field: [tags] }]
      push-policy: [{ each: *options, if_field: [resourcePolicy] }]
      push-replicas: [{ each: *options, if_field: [replicationLocations] }]
      advanced-parameters: [{ each: *options, if_field: [tier.type=Advanced] }]
      encrypted-secrets: [{ each: *options, if_field: [kmsKeyId, kmsKeyID], unless_field: [kmsKeyId=alias/aws/*, kmsKeyID=alias/aws/*, /related.whole.spec.provider.aws.service=ParameterStore] }]
      encrypted-parameters: [{ each: *options, if_field: [kmsKeyID], unless_field: [kmsKeyID=alias/aws/*, /related.whole.spec.provider.aws.service=SecretsManager] }]
    variables:
      pushed-secret: { from: &pushed [spec.data.match.remoteRef.remoteKey, spec.dataTo.remoteKey], if_field: *in-secrets }
      pushed-parameter: { from: *pushed, if_field: *in-parameters, match: *parameter, as: "${1}" }
  generators.external-secrets.io/ECRAuthorizationToken:
    features:
      secrets-manager: []
      ecr-token: [{ unless_field: [spec.scope=public] }]
      ecr-public-token: [{ if_field: [spec.scope=public] }]
      assume-role: [{ if_field: [spec.role] }]
    variables:
      region: { from: spec.region }
      store-role: { from: spec.role }
    service_accounts:
      - { name: { from: spec.auth.jwt.serviceAccountRef.name, unless_field: [spec.auth.secretRef] }, namespace: { from: metadata.namespace } }
    principals:
      controller: { if_field: [spec.auth.secretRef], otherwise: unknown }
unseen:
  - a secret's resource policy
  - the key policy of a customer managed key that nothing names
  - what a store for Certificate Manager needs
sets:
  secrets:
    - reason: Read a secret
      when: [secrets-manager]
      actions: [secretsmanager:GetSecretValue]
      resources: &secret ["arn:${partition}:secretsmanager:${region}:${account}:secret:${prefix|}${secret}-??????"]
    - reason: Read a secret by its ARN
      when: [secrets-by-arn]
      actions: [secretsmanager:GetSecretValue]
      resources: &secret-arn ["arn:${partition}:secretsmanager:${region}:${account}:secret:${secret-arn}"]
    - reason: Read a secret's tags
      when: [secrets-manager, secret-metadata]
      actions: [secretsmanager:DescribeSecret]
      resources: *secret
    - reason: Read a secret's tags by its ARN
      when: [secrets-by-arn, secret-metadata]
      actions: [secretsmanager:DescribeSecret]
      resources: *secret-arn
    # A batch with filters needs the list, and each secret in it, as well.
    - reason: Find secrets and read them
      when: [find-secrets]
      actions: [secretsmanager:GetSecretValue, secretsmanager:ListSecrets]
      resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:${secret-path}*"]
    - reason: Read the secrets that are found in one batch
      when: [find-secrets, batch-secrets]
      actions: [secretsmanager:BatchGetSecretValue]
    - reason: Decrypt secrets
      when: [encrypted-secrets]
      actions: [kms:Decrypt]
      resources: &secret-key ["arn:${partition}:kms:${region}:${account}:key/${secret-key}"]
      context: &via-secrets { kms:ViaService: "secretsmanager.${region}.amazonaws.com" }
      source: api

  pushed-secrets:
    - reason: Compare a pushed secret with the cluster's
      actions: [secretsmanager:DescribeSecret, secretsmanager:GetSecretValue]
      resources: &pushed-secret ["arn:${partition}:secretsmanager:${region}:${account}:secret:${prefix|}${pushed-secret}-??????"]
    - reason: Create a pushed secret
      actions: [secretsmanager:CreateSecret, secretsmanager:TagResource]
      resources: *pushed-secret
      context: { aws:RequestTag/managed-by: external-secrets }
      phases: [create]
    - reason: Push a new value
      actions: [secretsmanager:PutSecretValue]
      resources: *pushed-secret
      context: &managed
        aws:ResourceTag/managed-by: external-secrets
        secretsmanager:ResourceTag/managed-by: external-secrets
      phases: [run, update]
    # The manual ties this to the resourcePolicy option, but it is the option's absence that makes the call.
    - reason: Clear a pushed secret's resource policy, as every refresh does
      unless: [push-policy]
      actions: [secretsmanager:DeleteResourcePolicy]
      resources: *pushed-secret
      context: *managed
      phases: [run, update]
    - reason: Keep a pushed secret's resource policy current
      when: [push-policy]
      actions: [secretsmanager:GetResourcePolicy, secretsmanager:PutResourcePolicy]
      resources: *pushed-secret
      context: *managed
      phases: [create, run, update]
    - reason: Keep a pushed secret's tags current
      when: [push-tags]
      actions: [secretsmanager:TagResource, secretsmanager:UntagResource]
      resources: *pushed-secret
      context: *managed
      phases: [update]
    - reason: Copy a pushed secret to other regions
      when: [push-replicas]
      actions: [secretsmanager:ReplicateSecretToRegions]
      resources: *pushed-secret
      phases: [create, update]
    - reason: Remove a pushed secret's copies
      when: [push-replicas]
      actions: [secretsmanager:RemoveRegionsFromReplication]
      resources: *pushed-secret
      context: *managed
      phases: [update, delete]
    - reason: Encrypt a pushed secret
      when: [encrypted-secrets]
      actions: [kms:GenerateDataKey]
      resources: *secret-key
      context: *via-secrets
      phases: [create, run, update]
      source: api
    - reason: Delete a secret with its PushSecret
      when: [push-delete]
      actions: [secretsmanager:DeleteSecret]
      resources: *pushed-secret
      context: *managed
      phases: [delete]

  parameters:
    - reason: Read a parameter
      when: [parameter-store]
      actions: [ssm:GetParameter]
      resources: &parameter-arn ["arn:${partition}:ssm:${region}:${account}:parameter/${prefix|}${parameter}"]
      source: parameters
    - reason: Read a parameter's tags
      when: [parameter-store, parameter-metadata]
      actions: [ssm:ListTagsForResource]
      resources: *parameter-arn
      source: parameters
    # If this is denied, the operator falls back on the calls of find-tagged-parameters.
    - reason: Find parameters by name
      when: [find-parameters]
      actions: [ssm:GetParametersByPath]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${parameter-path}"]
      context: { ssm:Recursive: "true" }
      source: parameters
    - reason: Find parameters by tag and read them
      when: [find-tagged-parameters]
      actions: [ssm:DescribeParameters, ssm:GetParameter, tag:GetResources]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${?${parameter-path}/}*"]
      source: parameter-guide
    - reason: Decrypt parameters
      when: [encrypted-parameters]
      actions: [kms:Decrypt]
      resources: &parameter-key ["arn:${partition}:kms:${region}:${account}:key/${parameter-key}"]
      context: &via-ssm { kms:ViaService: "ssm.${region}.amazonaws.com" }
      source: parameter-keys

  pushed-parameters:
    - reason: Compare a pushed parameter with the cluster's
      actions: [ssm:GetParameter, ssm:ListTagsForResource]
      resources: &pushed-parameter ["arn:${partition}:ssm:${region}:${account}:parameter/${prefix|}${pushed-parameter}"]
      source: parameters
    - reason: Create a pushed parameter
      actions: [ssm:AddTagsToResource, ssm:PutParameter]
      resources: *pushed-parameter
      context: { aws:RequestTag/managed-by: external-secrets }
      phases: [create]
      source: parameter-guide
    - reason: Push a new value
      actions: [ssm:PutParameter]
      resources: *pushed-parameter
      context: { aws:RequestTag/managed-by: null, aws:ResourceTag/managed-by: external-secrets, ssm:Overwrite: "true" }
      phases: [run, update]
      source: parameters
    - reason: Keep a pushed parameter's tags current
      when: [push-tags]
      actions: [ssm:AddTagsToResource, ssm:RemoveTagsFromResource]
      resources: *pushed-parameter
      context: &managed-parameter { aws:ResourceTag/managed-by: external-secrets, ssm:resourceTag/managed-by: external-secrets }
      phases: [update]
      source: parameters
    - reason: Encrypt a pushed parameter
      when: [encrypted-parameters]
      unless: [advanced-parameters]
      actions: [kms:Encrypt]
      resources: *parameter-key
      context: *via-ssm
      phases: [create, run, update]
      source: parameter-keys
    - reason: Encrypt a pushed advanced parameter
      when: [encrypted-parameters, advanced-parameters]
      actions: [kms:GenerateDataKey]
      resources: *parameter-key
      context: *via-ssm
      phases: [create, run, update]
      source: parameter-keys
    - reason: Delete a parameter with its PushSecret
      when: [push-delete]
      actions: [ssm:DeleteParameter]
      resources: *pushed-parameter
      context: *managed-parameter
      phases: [delete]
      source: parameters

  stores:
    - use: secrets
    - { use: pushed-secrets, when: [push-secrets] }
    - use: parameters
    - { use: pushed-parameters, when: [push-parameters] }
    - reason: Get a token for ECR
      when_any: [ecr-token, ecr-pull]
      actions: [ecr:GetAuthorizationToken]
      source: ecr
    # A token has the rights of whoever asked for it.
    - reason: Let the token pull
      when: [ecr-pull]
      actions: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
      resources: ["arn:${partition}:ecr:${region}:${account}:repository/${repository}"]
      source: ecr
      inferred: true
    - reason: Get a token for ECR Public
      when: [ecr-public-token]
      actions: [ecr-public:GetAuthorizationToken, sts:GetServiceBearerToken]
      source: api

identities:
  controller:
    about: The role of the operator's service account, or of the one that the store's auth.jwt names
    runs_on: eks-pod
    needs:
      - { use: stores, unless: [assume-role] }
      - reason: Assume the store's role
        when: [assume-role]
        actions: [sts:AssumeRole]
        resources: &store-role ["arn:${partition}:iam::${account}:role/${store-role}"]
        source: auth
      - reason: Tag the session of the store's role
        when: [assume-role, session-tags]
        actions: [sts:TagSession]
        resources: *store-role
        source: auth
  store:
    about: The role that the store or generator names
    principal: role/${store-role}
    when: [assume-role]
    needs:
      - use: stores
