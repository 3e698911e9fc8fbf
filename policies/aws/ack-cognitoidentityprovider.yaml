schema: iamready.workload/v1
name: ack-cognitoidentityprovider
cloud: aws
about: The ACK controller for Cognito user pools
sources:
  controller: https://github.com/aws-controllers-k8s/cognitoidentityprovider-controller/tree/e6faff11197b529a973ce0a161b60b8b681d0a8c/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used SES for Cognito email yet and lacks the service-linked role
documents:
  chart/cognitoidentityprovider-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-cognitoidentityprovider-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=cognitoidentityprovider-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      cognitoidentityprovider.services.k8s.aws/UserPool:
        fields_unseen: true
        needs:
          - reason: Read the user pool on every reconcile
            actions: [cognito-idp:DescribeUserPool, cognito-idp:ListTagsForResource]
            resources: &user-pool ["arn:${partition}:cognito-idp:${region}:${account}:userpool/*"]
          - reason: Create the user pool
            actions: [cognito-idp:CreateUserPool]
            phases: [create]
          # The create call sends only spec.userPoolTags; an update adds spec.tags right after it.
          - reason: Tag the new user pool; the controller always adds tags of its own
            actions: [cognito-idp:TagResource]
            resources: *user-pool
            phases: [create]
          - reason: Keep the user pool's tags up to date
            actions: [cognito-idp:TagResource, cognito-idp:UntagResource]
            resources: *user-pool
            phases: [update]
          - reason: Change the user pool
            actions: [cognito-idp:UpdateUserPool]
            resources: *user-pool
            phases: [update]
          - reason: Delete the user pool
            actions: [cognito-idp:DeleteUserPool]
            resources: *user-pool
            phases: [delete]
          - reason: Give Cognito the role that sends text messages
            if_field: [spec.smsConfiguration.snsCallerARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.smsConfiguration.snsCallerARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the codes for your custom sender with your key
            if_field: [spec.lambdaConfig.kmsKeyID]
            unless_field: ["spec.lambdaConfig.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.lambdaConfig.kmsKeyID}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the codes for your custom sender with your key, named by an alias
            if_field: ["spec.lambdaConfig.kmsKeyID=*alias/*"]
            unless_field: ["spec.lambdaConfig.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses SES for Cognito email
            when: [first-use]
            if_field: [spec.emailConfiguration.emailSendingAccount=DEVELOPER]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/email.cognito-idp.amazonaws.com/AWSServiceRoleForAmazonCognitoIdpEmailService"
            context: { iam:AWSServiceName: email.cognito-idp.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
