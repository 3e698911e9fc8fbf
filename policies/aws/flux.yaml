schema: iamready.workload/v1
name: flux
cloud: aws
about: Flux, with sources in ECR, S3 or CodeCommit and secrets under KMS
sources:
  guide: https://github.com/fluxcd/website/blob/6da0f383c3348b92f94ae5a90c4d2b59ec0144e8/content/en/flux/integrations/aws.md
  auth: https://github.com/fluxcd/pkg/blob/e2cfd1a2d1815a81b3e77ef750e6528282ccccd6/auth/aws/provider.go
  artifacts: https://github.com/fluxcd/source-controller/blob/39b711b111fa906c3db0a424e252a5d12e48646d/internal/controller/ocirepository_controller.go
  charts: https://github.com/fluxcd/source-controller/blob/39b711b111fa906c3db0a424e252a5d12e48646d/internal/helm/repository/oci_chart_repository.go
  buckets: https://github.com/fluxcd/source-controller/blob/39b711b111fa906c3db0a424e252a5d12e48646d/docs/spec/v1/buckets.md
  images: https://github.com/fluxcd/image-reflector-controller/tree/debe2aaa3a98ad3ca69e178638402a5a0feec4a6/internal/controller
  sops: https://github.com/getsops/sops/blob/15e36f97a8641769712da76b64aec4ea566be81e/kms/keysource.go
  api: https://github.com/boto/botocore
variables:
  registry: { about: "The account that owns the ECR registry. Default: the cluster's" }
  repository: { about: The name or ARN of an ECR repository of charts or manifests }
  image: { about: The name or ARN of an ECR repository that is scanned }
  bucket: { about: The name of a Bucket source's bucket }
  prefix: { about: How the keys that a Bucket source reads begin }
  bucket-key: { about: The id or ARN of the key that encrypts the bucket }
  git-repository: { about: A CodeCommit repository's name }
  sops-key: { about: The id or ARN of the key that SOPS encrypts with }
features:
  ecr: { about: Charts or manifests are pulled from ECR, default: true }
  version-ranges: { about: "Some version is a range or is left out, so that tags are listed", default: true }
  ecr-public: { about: "Charts or manifests are pulled from ECR Public, with provider: aws" }
  s3: { about: A Bucket source in S3 }
  encrypted-bucket: { about: The bucket is encrypted with a customer managed key }
  codecommit: { about: "A GitRepository in CodeCommit, with provider: aws" }
  image-scans: { about: An ImageRepository in ECR }
  image-digests: { about: An ImagePolicy reflects the digest of an image in ECR }
  public-image-scans: { about: "An ImageRepository in ECR Public, with provider: aws" }
  sops: { about: Secrets are decrypted with SOPS and a KMS key }
documents:
  chart/flux2:
    select:
      - each: [values.sourceController, values.imageReflectionController, values.kustomizeController]
        if_field: [serviceAccount.annotations.eks.amazonaws.com/role-arn]
    service_accounts:
      - { identity: source-controller, at: values.sourceController.serviceAccount, name: { value: source-controller } }
      - { identity: image-reflector-controller, at: values.imageReflectionController.serviceAccount, name: { value: image-reflector-controller } }
      - { identity: kustomize-controller, at: values.kustomizeController.serviceAccount, name: { value: kustomize-controller } }
  source.toolkit.fluxcd.io/HelmRepository:
    select: &with-role [{ if_field: [spec.provider=aws], unless_field: [spec.secretRef] }]
    part_of: controller
    features:
      ecr: &private [{ unless_field: ["spec.url=oci://public.ecr.aws*"] }]
      ecr-public: &public [{ if_field: ["spec.url=oci://public.ecr.aws*"] }]
      # A release that pins its chart lists no tags, but the next one may not.
      version-ranges: [{}]
    variables:
      repository:
        from: spec.url
        match: &ecr '(?:oci://)?([^.]+)\.dkr\.ecr\.([^.]+)\.amazonaws\.com(/.*?)?/?'
        as: "arn:aws:ecr:${2}:${1}:repository${3}/*"
    service_accounts: &own-account
      - { identity: source-controller, name: { from: spec.serviceAccountName }, namespace: { from: metadata.namespace } }
  source.toolkit.fluxcd.io/OCIRepository:
    select: *with-role
    part_of: controller
    features:
      ecr: *private
      ecr-public: *public
      version-ranges: [{ if_field: [spec.ref.semver], unless_field: [spec.ref.digest] }]
    variables:
      repository: { from: spec.url, match: *ecr, as: &repository "arn:aws:ecr:${2}:${1}:repository${3}" }
    service_accounts: *own-account
  source.toolkit.fluxcd.io/Bucket:
    select: [{ if_field: [spec.provider=aws] }]
    features: { ecr: [], s3: [{}] }
    variables:
      region: { from: spec.region }
      bucket: { from: spec.bucketName }
      prefix: { from: spec.prefix }
    principals:
      source-controller: { if_field: [spec.secretRef], otherwise: unknown }
    service_accounts: *own-account
  source.toolkit.fluxcd.io/GitRepository:
    select: *with-role
    part_of: controller
    features: { ecr: [], codecommit: [{}] }
    variables:
      git-repository: { from: spec.url, match: 'https://git-codecommit\..*/repos/([^/]+)/?', as: "${1}" }
    service_accounts: *own-account
  image.toolkit.fluxcd.io/ImageRepository:
    select: [{ if_field: [spec.provider=aws] }]
    part_of: controller
    features:
      ecr: []
      image-scans: [{ unless_field: [spec.image=public.ecr.aws*] }]
      public-image-scans: [{ if_field: [spec.image=public.ecr.aws*] }]
    variables:
      image: { from: spec.image, match: *ecr, as: *repository }
    service_accounts:
      - { identity: image-reflector-controller, name: { from: spec.serviceAccountName }, namespace: { from: metadata.namespace } }
  image.toolkit.fluxcd.io/ImagePolicy:
    select: [{ if_field: [spec.digestReflectionPolicy=Always, spec.digestReflectionPolicy=IfNotPresent] }]
    part_of: spec.imageRepositoryRef
    features: { image-digests: [{}] }
  # SOPS notes its keys in each file that it encrypts. Nothing else of the Secret is read.
  Secret:
    select: [{ if_field: [sops.kms.arn] }]
    part_of: controller
    features: { ecr: [], sops: [{}] }
    variables:
      sops-key: { from: sops.kms.arn, match: ".*:key/.*" }
    service_accounts: [{ identity: kustomize-controller }]
unseen:
  - the policies of repositories, buckets and keys in other accounts
sets:
  sign-in:
    - { reason: Sign in to ECR, actions: [ecr:GetAuthorizationToken], source: auth }
  public-sign-in:
    - { reason: Sign in to ECR Public, actions: [ecr-public:GetAuthorizationToken, sts:GetServiceBearerToken], source: api }
identities:
  source-controller:
    about: The role of source-controller's service account, or of the one that the source names, else the nodes' role
    service_accounts: [source-controller]
    runs_on: eks-pod
    when_any: [ecr, ecr-public, s3, codecommit]
    needs:
      - { use: sign-in, when: [ecr] }
      - { use: public-sign-in, when: [ecr-public] }
      - reason: Pull charts and manifests
        when: [ecr]
        actions: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
        resources: &repository-arn ["arn:${partition}:ecr:${region}:${registry|${account}}:repository/${repository}"]
        source: artifacts
        inferred: true
      # Flux asks the registry for /tags/list, which ECR authorizes as ListImages and not as DescribeImages.
      - reason: Find the newest version in a range
        when: [ecr, version-ranges]
        actions: [ecr:ListImages]
        resources: *repository-arn
        source: charts
        inferred: true
      - reason: List a bucket's manifests
        when: [s3]
        actions: [s3:ListBucket]
        resources: ["arn:${partition}:s3:::${bucket}"]
        source: buckets
      - reason: Read a bucket's manifests
        when: [s3]
        actions: [s3:GetObject]
        resources: ["arn:${partition}:s3:::${bucket}/${prefix|}*"]
        source: buckets
      - reason: Read encrypted manifests
        when: [s3, encrypted-bucket]
        actions: [kms:Decrypt]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${bucket-key}"]
        source: buckets
        inferred: true
      - reason: Clone a repository
        when: [codecommit]
        actions: [codecommit:GitPull]
        resources: ["arn:${partition}:codecommit:${region}:${account}:${git-repository}"]
        source: guide

  image-reflector-controller:
    about: The role of image-reflector-controller's service account, or of the one that the ImageRepository names
    service_accounts: [image-reflector-controller]
    runs_on: eks-pod
    when_any: [image-scans, public-image-scans]
    needs:
      - { use: sign-in, when: [image-scans] }
      - { use: public-sign-in, when: [public-image-scans] }
      - reason: List an image's tags
        when: [image-scans]
        actions: [ecr:ListImages]
        resources: &image ["arn:${partition}:ecr:${region}:${registry|${account}}:repository/${image}"]
        source: images
        inferred: true
      - reason: Read the digest of the chosen tag
        when: [image-scans, image-digests]
        actions: [ecr:BatchGetImage]
        resources: *image
        source: images
        inferred: true

  kustomize-controller:
    about: The role of kustomize-controller's service account, or of the one that the Kustomization's decryption names
    service_accounts: [kustomize-controller]
    runs_on: eks-pod
    when: [sops]
    needs:
      - reason: Decrypt secrets
        actions: [kms:Decrypt]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${sops-key}"]
        context: { kms:ViaService: null }
        source: sops
