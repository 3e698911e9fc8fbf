# Secrets Manager ends each ARN with a hyphen and six random characters.
schema: iamready.workload/v1
name: secrets-store-csi
cloud: aws
about: The AWS provider of the Secrets Store CSI driver, which mounts secrets and parameters in a pod
sources:
  secrets: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96eb4787eb624d44265659f07e4008/provider/secrets_manager_provider.go
  parameters: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96eb4787eb624d44265659f07e4008/provider/parameter_store_provider.go
  api: https://github.com/boto/botocore
  parameter-keys: https://github.com/awsdocs/aws-kms-developer-guide/blob/38281913dc98580974493b2f5194abcd5125d1e0/doc_source/services-parameter-store.md
source: secrets
variables:
  secret: { about: A secret's name }
  secret-arn: { about: A secret's full ARN }
  parameter: { about: "A parameter's name without its leading slash, or its ARN" }
  secret-key: { about: The id or ARN of the key that encrypts secrets }
  parameter-key: { about: The id or ARN of the key that encrypts parameters }
features:
  secrets-manager: { about: Secrets are mounted from Secrets Manager by name, default: true }
  secrets-by-arn: { about: Secrets are mounted from Secrets Manager by their full ARN }
  parameter-store: { about: Parameters are mounted from Parameter Store }
  rotation: { about: "The driver refreshes what it has mounted, with enableSecretRotation" }
  encrypted-secrets: { about: Secrets are encrypted with a customer managed key }
  encrypted-parameters: { about: Parameters are encrypted with a customer managed key }
documents:
  secrets-store.csi.x-k8s.io/SecretProviderClass:
    select: [{ if_field: [spec.provider=aws] }]
    embedded: [spec.parameters.objects]
    features:
      secrets-manager:
        - { each: &objects spec.parameters.objects, if_field: &is-secret [objectType=secretsmanager, "objectName=arn:*:secretsmanager:*"], unless_field: &whole-arn ["objectName=arn:*:secretsmanager:*-??????"] }
      secrets-by-arn: [{ each: *objects, if_field: *whole-arn }]
      parameter-store: [{ each: *objects, if_field: &is-parameter [objectType=ssmparameter, "objectName=arn:*:ssm:*"] }]
      pod-identity: [{ if_field: [spec.parameters.usePodIdentity=true] }]
    variables:
      region: { from: spec.parameters.region }
      secret: { each: *objects, if_field: *is-secret, unless_field: *whole-arn, from: objectName }
      secret-arn: { each: *objects, if_field: *whole-arn, from: objectName }
      parameter: { each: *objects, if_field: *is-parameter, from: objectName, match: '/?(.*?)(?::\d+)?', as: "${1}" }
    service_accounts:
      - { name: { each: related.pods, from: serviceAccountName, value: default }, namespace: { from: metadata.namespace } }
    unseen:
      spec.parameters.failoverRegion: the secrets of a SecretProviderClass in its failover region
unseen:
  - a secret's resource policy
  - the key policy of a customer managed key that nothing names
identities:
  pod:
    about: The role of the pod that mounts the volume; the driver has none of its own
    runs_on: eks-pod
    needs:
      - reason: Mount a secret
        when: [secrets-manager]
        actions: [secretsmanager:GetSecretValue]
        resources: &secret ["arn:${partition}:secretsmanager:${region}:${account}:secret:${secret}-??????"]
      - reason: Mount a secret by its ARN
        when: [secrets-by-arn]
        actions: [secretsmanager:GetSecretValue]
        resources: &secret-arn ["arn:${partition}:secretsmanager:${region}:${account}:secret:${secret-arn}"]
      - reason: See whether a mounted secret has changed
        when: [secrets-manager, rotation]
        actions: [secretsmanager:DescribeSecret]
        resources: *secret
        phases: [run]
      - reason: See whether a secret mounted by its ARN has changed
        when: [secrets-by-arn, rotation]
        actions: [secretsmanager:DescribeSecret]
        resources: *secret-arn
        phases: [run]
      - reason: Decrypt secrets
        when: [encrypted-secrets]
        actions: [kms:Decrypt]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${secret-key}"]
        context: { kms:ViaService: "secretsmanager.${region}.amazonaws.com" }
        source: api
      - reason: Mount a parameter
        when: [parameter-store]
        actions: [ssm:GetParameters]
        resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${parameter}"]
        source: parameters
      - reason: Decrypt parameters
        when: [encrypted-parameters]
        actions: [kms:Decrypt]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${parameter-key}"]
        context: { kms:ViaService: "ssm.${region}.amazonaws.com" }
        source: parameter-keys
