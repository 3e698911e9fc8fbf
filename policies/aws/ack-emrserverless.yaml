schema: iamready.workload/v1
name: ack-emrserverless
cloud: aws
about: The ACK controller for EMR Serverless
sources:
  controller: https://github.com/aws-controllers-k8s/emrserverless-controller/tree/ca9fa095a6f03710efe34e685f2ef54cd566ef4a/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
variables:
  image-repository:
    about: The name of the ECR repository that holds an application's image
features:
  first-use:
    about: The account has not used EMR Serverless yet and lacks the service-linked role
documents:
  chart/emrserverless-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-emrserverless-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for EMR Serverless exists (--with first-use checks the right to create it)
  - whether jobs may use the KMS keys for their disks and logs
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=emrserverless-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      emrserverless.services.k8s.aws/Application:
        requests: [{ actions: [emr-serverless:CreateApplication], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the application on every reconcile
            actions: [emr-serverless:GetApplication]
            resources: &application ["arn:${partition}:emr-serverless:${region}:${account}:/applications/*"]
          - reason: Create the application
            actions: [emr-serverless:CreateApplication]
            phases: [create]
          - reason: Tag the new application; the controller always adds tags of its own
            actions: [emr-serverless:TagResource]
            resources: *application
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses EMR Serverless
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ops.emr-serverless.amazonaws.com/AWSServiceRoleForAmazonEMRServerless"
            context: { iam:AWSServiceName: ops.emr-serverless.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let EMR check that you may use the subnets
            if_field: [spec.networkConfiguration]
            actions: [ec2:CreateNetworkInterface]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
              - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.networkConfiguration.securityGroupIDs}"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.networkConfiguration.subnetIDs}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let EMR check your image
            if_field: [spec.imageConfiguration.imageURI, "spec.workerTypeSpecifications.*"]
            actions: [ecr:BatchGetImage, ecr:DescribeImages, ecr:GetDownloadUrlForLayer]
            resources: ["arn:${partition}:ecr:${region}:${account}:repository/${image-repository}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the workers' disks with your key
            if_field: [spec.diskEncryptionConfiguration.encryptionKeyARN, spec.diskEncryptionConfiguration.encryptionKeyRef]
            actions: [kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.diskEncryptionConfiguration.encryptionKeyARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Register the application with IAM Identity Center
            if_field: [spec.identityCenterConfiguration.identityCenterInstanceARN]
            actions:
              - sso:CreateApplication
              - sso:DescribeInstance
              - sso:PutApplicationAccessScope
              - sso:PutApplicationAssignmentConfiguration
              - sso:PutApplicationAuthenticationMethod
              - sso:PutApplicationGrant
            resources:
              - "arn:${partition}:sso:::instance/${spec.identityCenterConfiguration.identityCenterInstanceARN}"
              - "arn:${partition}:sso::${account}:application/*/*"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Remove the application from IAM Identity Center
            if_field: [spec.identityCenterConfiguration.identityCenterInstanceARN]
            actions: [sso:DeleteApplication]
            resources: ["arn:${partition}:sso::${account}:application/*/*"]
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Keep the application's tags up to date
            actions: [emr-serverless:TagResource, emr-serverless:UntagResource]
            resources: *application
            phases: [update]
          - reason: Change the application
            actions: [emr-serverless:UpdateApplication]
            resources: *application
            phases: [update]
          - reason: Delete the application
            actions: [emr-serverless:DeleteApplication]
            resources: *application
            phases: [delete]
