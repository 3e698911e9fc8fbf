# API Gateway authorizes each call as its HTTP verb on its path. The controller never changes tags after the create.
schema: iamready.workload/v1
name: ack-apigatewayv2
cloud: aws
about: The ACK controller for API Gateway's HTTP and WebSocket APIs
sources:
  controller: https://github.com/aws-controllers-k8s/apigatewayv2-controller/tree/3e7c8104895a0c0db793b675a7cf6987089d9489/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  tag-on-create: https://github.com/aws-cloudformation/cloudformation-coverage-roadmap/issues/997
  linked-role: https://github.com/awsdocs/amazon-api-gateway-developer-guide/blob/6060e21e4214857f6f416c50ee2d019bc3db2206/doc_source/using-service-linked-roles.md
  logging: https://github.com/awsdocs/amazon-api-gateway-developer-guide/blob/6060e21e4214857f6f416c50ee2d019bc3db2206/doc_source/http-api-logging.md
source: controller
variables:
  truststore-bucket:
    about: The bucket that holds a domain name's truststore
features:
  first-use:
    about: The account has not used API Gateway yet and lacks the service-linked role
documents:
  chart/apigatewayv2-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-apigatewayv2-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - apigateway:TagResource, which a new stage or VPC link needs and AWS's table of actions lacks
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=apigatewayv2-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      apigatewayv2.services.k8s.aws/API:
        fields_unseen: true
        needs:
          - reason: Read the API on every reconcile
            actions: [apigateway:GET]
            resources: &api ["arn:${partition}:apigateway:${region}::/apis/*"]
          - reason: Create the API
            unless_field: [spec.body]
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apis"]
            phases: [create]
          - reason: Tag the new API; the controller always adds tags of its own
            unless_field: [spec.body]
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
            phases: [create]
            source: tag-on-create
          - reason: Change the API
            unless_field: [spec.body]
            actions: [apigateway:PATCH]
            resources: *api
            phases: [update]
          - reason: Import the API from its OpenAPI definition
            if_field: [spec.body]
            actions: [apigateway:PUT]
            resources: ["arn:${partition}:apigateway:${region}::/apis"]
            phases: [create]
          # An import sends no tags, so the controller finds the new API different and updates it at once.
          - reason: Import the definition again
            if_field: [spec.body]
            actions: [apigateway:PUT]
            resources: *api
            phases: [create, update]
          - reason: Delete the API
            actions: [apigateway:DELETE]
            resources: *api
            phases: [delete]
          - reason: Give API Gateway the role that calls the target
            if_field: [spec.credentialsARN]
            unless_field: ["spec.credentialsARN=*:user/*"]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.credentialsARN}"]
            context: { iam:PassedToService: apigateway.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses API Gateway
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ops.apigateway.amazonaws.com/AWSServiceRoleForAPIGateway"
            context: { iam:AWSServiceName: ops.apigateway.amazonaws.com }
            phases: [create]
            source: linked-role
            inferred: true

      apigatewayv2.services.k8s.aws/Route:
        fields_unseen: true
        needs:
          - reason: Read the route on every reconcile
            actions: [apigateway:GET]
            resources: &route ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/routes/*"]
          - reason: Create the route
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/routes"]
            phases: [create]
          - reason: Change the route
            actions: [apigateway:PATCH]
            resources: *route
            phases: [update]
          - reason: Delete the route
            actions: [apigateway:DELETE]
            resources: *route
            phases: [delete]

      apigatewayv2.services.k8s.aws/Integration:
        fields_unseen: true
        needs:
          - reason: Read the integration on every reconcile
            actions: [apigateway:GET]
            resources: &integration ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/integrations/*"]
          - reason: Create the integration
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/integrations"]
            phases: [create]
          - reason: Change the integration
            actions: [apigateway:PATCH]
            resources: *integration
            phases: [update]
          - reason: Delete the integration
            actions: [apigateway:DELETE]
            resources: *integration
            phases: [delete]
          - reason: Give API Gateway the role that calls the backend
            if_field: [spec.credentialsARN]
            unless_field: ["spec.credentialsARN=*:user/*"]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.credentialsARN}"]
            context: { iam:PassedToService: apigateway.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      apigatewayv2.services.k8s.aws/Authorizer:
        fields_unseen: true
        needs:
          - reason: Read the authorizer on every reconcile
            actions: [apigateway:GET]
            resources: &authorizer ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/authorizers/*"]
          - reason: Create the authorizer
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/authorizers"]
            phases: [create]
          - reason: Change the authorizer
            actions: [apigateway:PATCH]
            resources: *authorizer
            phases: [update]
          - reason: Delete the authorizer
            actions: [apigateway:DELETE]
            resources: *authorizer
            phases: [delete]
          - reason: Give API Gateway the role that calls the authorizer
            if_field: [spec.authorizerCredentialsARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.authorizerCredentialsARN}"]
            context: { iam:PassedToService: apigateway.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      apigatewayv2.services.k8s.aws/Deployment:
        needs:
          - reason: Read the deployment on every reconcile
            actions: [apigateway:GET]
            resources: &deployment ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/deployments/*"]
          - reason: Create the deployment
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/deployments"]
            phases: [create]
          - reason: Change the deployment
            actions: [apigateway:PATCH]
            resources: *deployment
            phases: [update]
          - reason: Delete the deployment
            actions: [apigateway:DELETE]
            resources: *deployment
            phases: [delete]

      apigatewayv2.services.k8s.aws/Stage:
        fields_unseen: true
        needs:
          - reason: Read the stage on every reconcile
            actions: [apigateway:GET]
            resources: &stage ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/stages/${spec.stageName}"]
          - reason: Create the stage
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/stages"]
            phases: [create]
          - reason: Change the stage
            actions: [apigateway:PATCH]
            resources: *stage
            phases: [update]
          - reason: Delete the stage
            actions: [apigateway:DELETE]
            resources: *stage
            phases: [delete]
          - reason: Let API Gateway deliver an HTTP API's access logs
            if_field: [spec.accessLogSettings.destinationARN]
            actions:
              - logs:CreateLogDelivery
              - logs:DescribeLogGroups
              - logs:DescribeResourcePolicies
              - logs:GetLogDelivery
              - logs:ListLogDeliveries
              - logs:PutResourcePolicy
              - logs:UpdateLogDelivery
            resources: ["*"]
            phases: [create, update]
            source: logging
          - reason: Let API Gateway stop delivering access logs
            if_field: [spec.accessLogSettings.destinationARN]
            actions: [logs:DeleteLogDelivery]
            phases: [update, delete]
            source: logging

      apigatewayv2.services.k8s.aws/DomainName:
        fields_unseen: true
        needs:
          - reason: Read the domain name on every reconcile
            actions: [apigateway:GET]
            resources: &domain-name ["arn:${partition}:apigateway:${region}::/domainnames/${spec.domainName}"]
          - reason: Create the domain name
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/domainnames"]
            phases: [create]
          - reason: Change the domain name
            actions: [apigateway:PATCH]
            resources: *domain-name
            phases: [update]
          - reason: Delete the domain name
            actions: [apigateway:DELETE]
            resources: *domain-name
            phases: [delete]
          # This kind gets no default tags.
          - reason: Tag the new domain name
            if_field: ["spec.tags.*"]
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
            phases: [create]
            source: tag-on-create
            inferred: true
          - reason: Require client certificates
            if_field: [spec.mutualTLSAuthentication]
            actions: [apigateway:AddCertificateToDomain]
            resources:
              - "arn:${partition}:apigateway:${region}::/domainnames"
              - "arn:${partition}:apigateway:${region}::/domainnames/${spec.domainName}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Stop requiring client certificates
            if_field: [spec.mutualTLSAuthentication]
            actions: [apigateway:RemoveCertificateFromDomain]
            resources: *domain-name
            phases: [update, delete]
            source: handlers
            inferred: true
          - reason: Let API Gateway read the truststore
            if_field: [spec.mutualTLSAuthentication.truststoreURI]
            unless_field: [spec.mutualTLSAuthentication.truststoreVersion]
            actions: [s3:GetObject]
            resources: ["arn:${partition}:s3:::${truststore-bucket}/*"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let API Gateway read that version of the truststore
            if_field: [spec.mutualTLSAuthentication.truststoreVersion]
            actions: [s3:GetObjectVersion]
            resources: ["arn:${partition}:s3:::${truststore-bucket}/*"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses API Gateway
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ops.apigateway.amazonaws.com/AWSServiceRoleForAPIGateway"
            context: { iam:AWSServiceName: ops.apigateway.amazonaws.com }
            phases: [create]
            source: linked-role
            inferred: true

      apigatewayv2.services.k8s.aws/APIMapping:
        needs:
          - reason: Read the mapping on every reconcile
            actions: [apigateway:GET]
            resources: &api-mapping
              - "arn:${partition}:apigateway:${region}::/domainnames/${spec.domainName}/apimappings/*"
          - reason: Create the mapping
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/domainnames/${spec.domainName}/apimappings"]
            phases: [create]
          - reason: Change the mapping
            actions: [apigateway:PATCH]
            resources: *api-mapping
            phases: [update]
          - reason: Delete the mapping
            actions: [apigateway:DELETE]
            resources: *api-mapping
            phases: [delete]

      apigatewayv2.services.k8s.aws/VPCLink:
        fields_unseen: true
        needs:
          - reason: Read the VPC link on every reconcile
            actions: [apigateway:GET]
            resources: &vpc-link ["arn:${partition}:apigateway:${region}::/vpclinks/*"]
          - reason: Create the VPC link
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/vpclinks"]
            phases: [create]
          - reason: Change the VPC link
            actions: [apigateway:PATCH]
            resources: *vpc-link
            phases: [update]
          - reason: Delete the VPC link
            actions: [apigateway:DELETE]
            resources: *vpc-link
            phases: [delete]
          - reason: Create the service-linked role, the first time this account uses API Gateway
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ops.apigateway.amazonaws.com/AWSServiceRoleForAPIGateway"
            context: { iam:AWSServiceName: ops.apigateway.amazonaws.com }
            phases: [create]
            source: linked-role
            inferred: true
